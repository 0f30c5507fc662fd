"""SKUs and file names that are typed into the search box."""

import re
from dataclasses import replace

from desktop_cir.library.store import Store
from desktop_cir.search.request import Round

LOOKS_LIKE_A_CODE = re.compile(r"\d|\w[._]\w")


def resolve_codes(store: Store, rounds: tuple[Round, ...]) -> tuple[tuple[Round, ...], list[int]]:
    """The rounds with each code replaced by its picture, and the pictures that were just asked for.

    Those come first, and later feedback starts from them. A plain word is only ever looked up when
    it is the whole search, since "red" as feedback is not red.jpg.
    """
    resolved, asked = [], []
    for step in rounds:
        text = step.text.strip().encode(errors="replace").decode()
        is_code = bool(LOOKS_LIKE_A_CODE.search(text))
        is_whole_search = bool(text) and len(rounds) == 1 and not step.image
        asked = store.texts.exact(text) if is_code or is_whole_search else []
        pictures = store.pictures.get(asked[:1]) if is_code and not step.image else []
        resolved.append(replace(step, image=pictures[0].key, text="") if pictures else step)
    return tuple(resolved), asked
