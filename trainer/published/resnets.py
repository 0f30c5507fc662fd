"""torchvision's ResNets, cut into the stages that stay frozen and those that are tuned.

The weights are torchvision's and the network is transformers' definition of it. The torchvision
package has to match torch's build exactly, which would make installing fragile.
"""

import re
from pathlib import Path

import torch
import transformers
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor, nn

from desktop_cir.errors import CirError

STAGES = 4
FROZEN_STAGES = {"none": 4, "last": 3, "all": 0}
IMAGENET = ((0.485, 0.456, 0.406), (0.229, 0.224, 0.225))  # mean and spread of each colour
RENAMINGS = (
    (r"^conv1", "embedder.embedder.convolution"),
    (r"^bn1", "embedder.embedder.normalization"),
    (r"^layer(\d)", lambda found: f"encoder.stages.{int(found[1]) - 1}.layers"),
    (r"conv(\d)", lambda found: f"layer.{int(found[1]) - 1}.convolution"),
    (r"bn(\d)", lambda found: f"layer.{int(found[1]) - 1}.normalization"),
    (r"downsample\.0", "shortcut.convolution"),
    (r"downsample\.1", "shortcut.normalization"),
)


class Scaling(nn.Module):
    """From batches of RGB bytes to what ImageNet's networks expect."""

    def forward(self, pixels: Tensor) -> Tensor:
        mean, spread = torch.tensor(IMAGENET, device=pixels.device)
        return torch.as_tensor((pixels / 255 - mean) / spread).permute(0, 3, 1, 2)


def load_resnet(folder: Path, tune: str) -> tuple[nn.Sequential, nn.Sequential, int]:
    """The frozen part, the tuned part and its channels."""
    try:
        weights = load_file(folder / "model.safetensors")
        config = _config_of(weights)
        network = transformers.ResNetModel(config)
        network.load_state_dict({_renamed(k): v for k, v in weights.items() if k[:3] != "fc."})
    except (OSError, SafetensorError, KeyError, RuntimeError):
        raise CirError(
            f"{folder} holds no ResNet. It needs a model.safetensors with torchvision's names."
        ) from None
    parts = [network.embedder, *network.encoder.stages]
    if tune == "all":  # CoSMo keeps the last stage at the size of the one before.
        for module in parts[-1].modules():
            if isinstance(module, nn.Conv2d):
                module.stride = (1, 1)
    cut = FROZEN_STAGES[tune] and FROZEN_STAGES[tune] + 1
    frozen, tuned = nn.Sequential(Scaling(), *parts[:cut]), nn.Sequential(*parts[cut:])
    assert config.hidden_sizes
    return frozen.eval().requires_grad_(False), tuned, config.hidden_sizes[-1]


def shifted_and_mirrored(pictures: Tensor) -> Tensor:
    """The paper's random crops and flips, for pixels and feature maps alike."""
    side = pictures.shape[-1]
    margin = round(side / 14)
    padded = nn.functional.pad(pictures, [margin] * 4, mode="replicate")
    top, left, is_mirrored = (int(torch.randint(n, ())) for n in (2 * margin + 1,) * 2 + (2,))
    cropped = padded[..., top : top + side, left : left + side]
    return cropped.flip(3) if is_mirrored and pictures.shape[1] == 3 else cropped


def _config_of(weights: dict[str, Tensor]) -> transformers.ResNetConfig:
    is_bottleneck = "layer1.0.conv3.weight" in weights
    stages, last = range(1, STAGES + 1), 3 if is_bottleneck else 2
    first_of_block = r"layer{}\.\d+\.conv1\.weight"
    return transformers.ResNetConfig(
        embedding_size=len(weights["conv1.weight"]),
        hidden_sizes=[len(weights[f"layer{at}.0.conv{last}.weight"]) for at in stages],
        depths=[
            sum(bool(re.match(first_of_block.format(at), k)) for k in weights) for at in stages
        ],
        layer_type="bottleneck" if is_bottleneck else "basic",
    )


def _renamed(name: str) -> str:
    for pattern, replacement in RENAMINGS:
        name = re.sub(pattern, replacement, name)
    return name
