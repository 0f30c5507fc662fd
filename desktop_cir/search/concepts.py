"""The vocabulary as vectors of one model, encoded once and kept beside it."""

import hashlib
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from pathlib import Path

import numpy as np
from filelock import FileLock

from desktop_cir import sealed
from desktop_cir.arrays import Floats, unit
from desktop_cir.encoders.model import Model
from desktop_cir.progress import Listener, Progress, ignore
from desktop_cir.search.vocabulary import CHATTER, DETAIL, SUBJECT, Term, facets

VECTORS_FILE = "vectors.npy"
TEXTS_PER_REPORT = 64

# How near an unknown word must lie to a term to be read as it. Mistaking a detail for a subject
# does the most harm, so a subject has to be nearer, unless the sentence calls for a noun.
SAME_VALUE, SAME_SUBJECT, SOME_SUBJECT = 0.55, 0.72, 0.4
SUBJECT_LEAD_OVER_DETAILS = 0.1
SOME_CHATTER, CHATTER_LEAD = 0.5, 0.1


@dataclass(frozen=True)
class Concepts:
    prototypes: dict[str, Floats]  # for each facet, a row for each term: how its pictures read
    names: Floats  # every term's bare name, facet after facet

    def guess(self, word: str, vector: Floats, expects_noun: bool) -> Term | None:
        """What a typo, a rare word or a foreign one stands for, if anything."""
        nearness = self._centred_names @ unit(vector - self.names.mean(axis=0))
        terms = _all_terms()
        best = int(nearness.argmax())
        term, best_detail = terms[best], nearness[[each.facet == DETAIL for each in terms]].max()
        if term.facet == CHATTER:
            others = nearness[[each.facet != CHATTER for each in terms]].max()
            return term if nearness[best] >= max(others + CHATTER_LEAD, SOME_CHATTER) else None
        if term.facet != SUBJECT:
            return term if term.facet != DETAIL and nearness[best] >= SAME_VALUE else None
        if nearness[best] < best_detail + SUBJECT_LEAD_OVER_DETAILS:
            return None
        if nearness[best] >= SAME_SUBJECT:
            return term
        is_new_subject = expects_noun and nearness[best] >= SOME_SUBJECT
        return Term(SUBJECT, word, term.family) if is_new_subject else None

    @cached_property
    def _centred_names(self) -> Floats:
        return unit(self.names - self.names.mean(axis=0))


def prepare_concepts(model: Model, listener: Listener = ignore) -> Path:
    """Encode the vocabulary unless that has been done, and return the file."""
    texts = vocabulary_texts()
    digest = hashlib.sha256("\n".join(texts).encode()).hexdigest()[:12]
    folder = model.folder / f"vocabulary-{digest}"
    if not sealed.is_intact(folder):
        with FileLock(model.folder / "vocabulary.lock"):
            if not sealed.is_intact(folder):
                for outdated in model.folder.glob("vocabulary-*"):
                    shutil.rmtree(outdated, ignore_errors=True)
                with sealed.building(folder) as draft:
                    np.save(draft / VECTORS_FILE, _encode(model, texts, listener))
    return folder / VECTORS_FILE


def concepts_of(model: Model) -> Concepts:
    vectors = np.load(prepare_concepts(model))
    row_of = {text: row for row, text in enumerate(vocabulary_texts())}

    def rows(prompt: str, terms: Iterable[Term]) -> Floats:
        return np.asarray(vectors[[row_of[prompt.format(term.name)] for term in terms]])

    prototypes = {
        name: unit(np.sum([rows(prompt, facet.terms) for prompt in facet.prompts], axis=0))
        for name, facet in facets().items()
    }
    return Concepts(prototypes, rows("{}", _all_terms()))


def _all_terms() -> list[Term]:
    return [term for facet in facets().values() for term in facet.terms]


def vocabulary_texts() -> list[str]:
    prompts = {name: {*facet.prompts, "{}"} for name, facet in facets().items()}
    return sorted({p.format(term.name) for term in _all_terms() for p in prompts[term.facet]})


def shipped_file(fingerprint: str) -> Path:
    """The default model's vectors come with the program, which shortens a first run."""
    return Path(str(files("desktop_cir.resources")), "vocabulary", f"{fingerprint}.npz")


def _encode(model: Model, texts: list[str], listener: Listener) -> Floats:
    known: dict[str, Floats] = {}
    if (file := shipped_file(model.fingerprint)).exists():
        with np.load(file) as shipped:
            known.update(zip(shipped["texts"].tolist(), shipped["vectors"], strict=True))
    if new := [text for text in texts if text not in known]:
        from desktop_cir.encoders.cpu import TextEncoder  # Only this rare step loads ONNX Runtime.

        encode = TextEncoder(model)
        for start in range(0, len(new), TEXTS_PER_REPORT):
            listener(Progress("prepare", "Teaching the model the vocabulary", start, len(new)))
            block = new[start : start + TEXTS_PER_REPORT]
            known.update(zip(block, encode(block), strict=True))
    return unit(np.array([known[text] for text in texts], np.float32))
