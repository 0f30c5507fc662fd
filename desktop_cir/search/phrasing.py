"""Put an intent back into words that the encoder reads well."""

import re
from dataclasses import replace
from itertools import pairwise

from desktop_cir.search.intent import Intent
from desktop_cir.search.vocabulary import ATTRIBUTES, COLOUR, DETAIL, SETTING, STYLE, SUBJECT
from desktop_cir.search.wishes import Wish


def describe(intent: Intent, seen_subject: str = "", kept_colour: str = "") -> str:
    """The wanted picture, as in "red leather boots with laces". Unwanted things are left out,
    because to the encoder "no buckle" is about buckles."""

    def said(facet: str) -> str:
        return " and ".join(wish.text for wish in intent.wanted(facet))

    attributes = [said(each) or (kept_colour if each == COLOUR else "") for each in ATTRIBUTES]
    text = " ".join([*attributes, said(SUBJECT) or ("" if intent.scene else seen_subject)])
    text = f"{text} {intent.scene}"
    details = [(wish, wish.scale[0] if wish.scale else wish.text) for wish in intent.wanted(DETAIL)]
    adjectives = [words for wish, words in details if wish.link == "before"]
    parts = " and ".join(words for wish, words in details if wish.link == "with" and words)
    places = [words for wish, words in details if not wish.link]
    text = " ".join([*adjectives, text, f"with {parts}" if parts else "", *places, said(SETTING)])
    text = " ".join(text.split()).removeprefix("with ")
    if said(STYLE):
        return f"a {said(STYLE)} of a {text}" if text else f"a {said(STYLE)}"
    return text


def restate(intent: Intent) -> str:
    """The feedback that still stands: whole sentences where they hold, else what is left."""
    left, parts = dict.fromkeys((wish.text, wish.wanted) for wish in intent.wishes), []
    for sentence, wishes in reversed(intent.sentences):
        said = {(wish.text, wish.wanted) for wish in wishes}
        if said <= left.keys():
            parts.append(sentence)
            left = dict.fromkeys(each for each in left if each not in said)
    loose = [text if is_wanted else f"not {text}" for text, is_wanted in left]
    return ", ".join(filter(None, [intent.scene, *loose, *reversed(parts)]))


def frame(intent: Intent) -> tuple[str, str]:
    """Pic2Word's two prompts: "a sketch of *" for a new style, and "a photo of * , {change}"."""
    styles = intent.wanted(STYLE)
    rest = restate(replace(intent, wishes=[wish for wish in intent.wishes if wish not in styles]))
    return f"a {' and '.join(wish.text for wish in styles) or 'photo'} of", rest and f", {rest}"


def signed_words(intent: Intent) -> dict[str, float]:
    """The words and word pairs of the wishes, with -1 for those that are unwanted."""
    phrases = {intent.scene: True} | {wish.text: wish.wanted for wish in intent.wishes}
    signs = {}
    for phrase, is_wanted in phrases.items():
        words = re.findall(r"\w+", phrase.casefold())
        for each in (*words, *map(" ".join, pairwise(words))):
            signs[each] = 1.0 if is_wanted else -1.0
    return signs


def contrast(wish: Wish, subject: str) -> tuple[str, str]:
    """Two texts that differ only in the wish, so that their difference points along it."""

    def attached(words: str) -> str:
        if not words:
            return subject
        if wish.link == "before":
            return f"{words} {subject}"
        return " ".join(filter(None, [subject, wish.link, words]))

    towards, away = wish.scale or (wish.text, "")
    return attached(towards), attached(away)
