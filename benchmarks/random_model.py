"""Write a checkpoint with the default model's shapes and random weights, for offline machines.

    python benchmarks/random_model.py OUT

It is as large, and as slow to load and to run, as the real one. Its results mean nothing.
"""

import sys
from pathlib import Path

import transformers

sys.path.append(str(Path(__file__).parents[1]))
from tests.tiny_models import letter_tokenizer

text = {"vocab_size": 256_000, "pad_token_id": 0, "eos_token_id": 1, "bos_token_id": 2}
network = transformers.AutoModel.from_config(transformers.SiglipConfig(text_config=text))
processor = transformers.SiglipImageProcessorPil(resample=2)
for part in (network, processor, letter_tokenizer(starts_with_token=False)):
    part.save_pretrained(sys.argv[1])
