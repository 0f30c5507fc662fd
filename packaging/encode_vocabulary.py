"""Write the default model's vectors of the vocabulary into resources/, at full precision.

    python packaging/encode_vocabulary.py

Run it after changing the vocabulary. Until then, each computer encodes the new texts itself.
"""

import numpy as np
import torch
from tqdm import tqdm

from desktop_cir.arrays import unit
from desktop_cir.encoders import store
from desktop_cir.encoders.tokens import Tokenizer
from desktop_cir.encoders.towers import load_checkpoint
from desktop_cir.progress import ignore
from desktop_cir.search.concepts import shipped_file, vocabulary_texts

BATCH = 32

model, texts = store.install(), vocabulary_texts()
network, _ = load_checkpoint(store.checkpoint_of(model, ignore).folder)
tokenize = Tokenizer(model.folder, model.tokens)
ids = torch.from_numpy(np.concatenate([tokenize(text) for text in texts]))
vectors = torch.cat([network.text_model(batch).pooler_output for batch in tqdm(ids.split(BATCH))])
np.savez_compressed(
    shipped_file(model.fingerprint), texts=texts, vectors=unit(vectors.numpy()).astype(np.float16)
)
