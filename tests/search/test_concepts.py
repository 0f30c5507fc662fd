import numpy as np

from desktop_cir.encoders.cpu import TextEncoder
from desktop_cir.progress import ignore
from desktop_cir.search import concepts


def test_the_default_model_comes_with_the_whole_vocabulary(real_model):
    with np.load(concepts.shipped_file(real_model.fingerprint)) as shipped:
        texts = shipped["texts"].tolist()
    assert texts == concepts.vocabulary_texts(), "Run packaging/encode_vocabulary.py."


def test_shipped_vectors_and_new_ones_agree_with_this_computers(real_model):
    texts = [*concepts.vocabulary_texts()[::250], "a word that is not in it"]
    cosines = (concepts._encode(real_model, texts, ignore) * TextEncoder(real_model)(texts)).sum(1)
    assert cosines.min() > 0.97
