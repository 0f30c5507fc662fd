"""Put an intent back into words that the encoder reads well."""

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
