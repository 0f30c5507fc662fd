"""Checkpoints with the real architectures and random weights, small enough to index in a blink.

Similar pictures get similar vectors, but words mean nothing to them.
"""

import string

import tokenizers
import torch
import transformers
from safetensors.torch import save_file

TOWER = {
    "hidden_size": 32,
    "intermediate_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
}
VISION = {**TOWER, "image_size": 32, "patch_size": 8}


def write_tiny_model(folder, family="siglip", seed=0):
    torch.manual_seed(seed)
    tokenizer = letter_tokenizer(starts_with_token=family == "clip")
    text = {**TOWER, "vocab_size": len(tokenizer), "max_position_embeddings": 64}
    text |= {"pad_token_id": 0, "eos_token_id": 1, "bos_token_id": 2}
    if family == "clip":
        config = transformers.CLIPConfig(text_config=text, vision_config=VISION, projection_dim=24)
        processor = transformers.CLIPImageProcessorPil(size={"shortest_edge": 32}, crop_size=32)
    else:
        config = transformers.SiglipConfig(text_config=text, vision_config=VISION)
        processor = transformers.SiglipImageProcessorPil(size={"height": 32, "width": 32})
    for part in (transformers.AutoModel.from_config(config), processor, tokenizer):
        part.save_pretrained(folder)
    return folder


def letter_tokenizer(starts_with_token):
    tokens = ["<pad>", "<end>", "<start>", "<unknown>", *string.printable]
    vocabulary = {token: number for number, token in enumerate(tokens)}
    letters = tokenizers.Tokenizer(tokenizers.models.BPE(vocabulary, [], unk_token="<unknown>"))
    letters.post_processor = tokenizers.processors.TemplateProcessing(
        single="<start> $A <end>" if starts_with_token else "$A <end>",
        special_tokens=[("<end>", 1), ("<start>", 2)],
    )
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=letters, pad_token="<pad>", eos_token="<end>"
    )


def write_tiny_resnet(folder, bottleneck=False):
    """Random weights under torchvision's names, with one block in each stage."""
    torch.manual_seed(0)
    nn, layers, inputs = torch.nn, {}, 8
    layers["conv1"], layers["bn1"] = nn.Conv2d(3, inputs, 7, bias=False), nn.BatchNorm2d(inputs)
    for stage, width in enumerate((16, 24, 32, 40), 1):
        inner = width // 4
        shapes = [(inputs, width, 3), (width, width, 3)]
        if bottleneck:
            shapes = [(inputs, inner, 1), (inner, inner, 3), (inner, width, 1)]
        for at, shape in enumerate(shapes, 1):
            layers[f"layer{stage}.0.conv{at}"] = nn.Conv2d(*shape, bias=False)
            layers[f"layer{stage}.0.bn{at}"] = nn.BatchNorm2d(shape[1])
        layers[f"layer{stage}.0.downsample.0"] = nn.Conv2d(inputs, width, 1, bias=False)
        layers[f"layer{stage}.0.downsample.1"], inputs = nn.BatchNorm2d(width), width
    layers["fc"] = nn.Linear(inputs, 10)
    for layer in layers.values():
        if isinstance(layer, nn.Conv2d):  # Or the signal would fade from stage to stage.
            nn.init.kaiming_normal_(layer.weight)
    weights = {
        f"{owner}.{name}": value
        for owner, layer in layers.items()
        for name, value in layer.state_dict().items()
    }
    folder.mkdir()
    save_file(weights, folder / "model.safetensors")
    return folder


def write_tiny_reader(folder, family):
    torch.manual_seed(0)
    tokenizer = letter_tokenizer(starts_with_token=True)
    config = transformers.AutoConfig.for_model(
        family, **TOWER, vocab_size=len(tokenizer), pad_token_id=0
    )
    for part in (transformers.AutoModel.from_config(config), tokenizer):
        part.save_pretrained(folder)
    return folder
