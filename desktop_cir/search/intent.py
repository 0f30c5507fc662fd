"""The intent: what the rounds so far keep, want and do not want. Each round edits it."""

from dataclasses import dataclass, field, replace

from desktop_cir.search.clauses import at_most, clauses_of, tokens_of
from desktop_cir.search.comparisons import OPPOSITES, take_comparisons
from desktop_cir.search.facts import Fact, facts_after, take_facts
from desktop_cir.search.marks import Marks
from desktop_cir.search.request import ChipEdit, Round
from desktop_cir.search.scene import edited, is_noun_phrase, split_off_exclusions
from desktop_cir.search.vocabulary import CHATTER, DETAIL, SUBJECT, term_for
from desktop_cir.search.wishes import Guess, Wish, wishes_of

COMPARISON_CHIPS = {"same": "same {}", "other": "another {}"}


@dataclass
class Intent:
    marks: Marks = field(default_factory=Marks)
    # A sentence that opened the search without a picture. The encoder reads it best whole.
    scene: str = ""
    wishes: list[Wish] = field(default_factory=list)
    # For a facet, whether it should be the "same" as the reference's, "other", or "any".
    comparisons: dict[str, str] = field(default_factory=dict)
    facts: list[Fact] = field(default_factory=list)
    sentences: list[tuple[str, list[Wish]]] = field(default_factory=list)  # and what each wished

    def wanted(self, facet: str) -> list[Wish]:
        return [wish for wish in self.wishes if wish.facet == facet and wish.wanted]

    def apply(self, step: Round, guess: Guess) -> None:
        if step.image and not step.example and self.marks.references:
            self._follow_new_reference()
        self.marks = self.marks.after(step)
        for edit in step.edits:
            self._edit(edit, guess)
        if step.text.strip():
            self._hear(step.text, guess)

    def _follow_new_reference(self) -> None:
        """The new picture says what the subject is. Other wishes stay, but it may meet them."""
        self.wishes = [
            replace(wish, steps=0) for wish in self.wishes if wish not in self.wanted(SUBJECT)
        ]

    def _hear(self, text: str, guess: Guess) -> None:
        facts, text = take_facts(text)
        self.facts = facts_after(self.facts, facts)
        tokens = tokens_of(text)
        is_opening = not (self.marks.has_pictures or self.scene or self.wishes)
        comparisons, rest = ({}, tokens) if is_opening else take_comparisons(tokens)
        clauses = clauses_of(rest)
        is_only_facts = facts and not clauses  # "Cheaper and in stock" leaves just the "and".
        if is_opening and not is_only_facts and not is_noun_phrase(clauses):
            self.scene, clauses = split_off_exclusions(text, clauses)
        for facet, kind in comparisons.items():
            self._compare(facet, kind)
        heard = []
        for clause in at_most(clauses):
            found = wishes_of(clause, guess)
            if clause.mood == "forget":
                self.wishes = [old for old in self.wishes if not _is_about_any(old, found)]
            else:
                heard += found
        described = [wish for wish in heard if wish.facet != CHATTER]
        if not (described or comparisons or facts):
            described = [replace(wish, facet=DETAIL) for wish in heard]  # It is all there is.
        self._add(described)
        if described and not (is_opening and self.scene):
            self.sentences.append((text.strip(), described))

    def _compare(self, facet: str, kind: str) -> None:
        if kind == "same" and self.wanted(facet):
            return  # After "in red", the same colour is red.
        if kind == "other" and (wanted := self.wanted(facet)):
            self._add([replace(wish, wanted=False) for wish in wanted])
            return
        self.wishes = [wish for wish in self.wishes if wish.facet != facet]
        self.comparisons[facet] = "same" if kind == "original" else kind

    def _add(self, heard: list[Wish]) -> None:
        """Wishes of one round stand side by side, and replace earlier ones that they contradict."""
        self.scene, heard = edited(self.scene, heard)
        earlier, self.wishes = self.wishes, []
        for wish in heard:
            again = next((old for old in earlier if old.scale and old.scale == wish.scale), None)
            earlier = [old for old in earlier if not _replaces(wish, old)]
            self.wishes = [old for old in self.wishes if old.text != wish.text]
            if wish.wanted:
                self.comparisons.pop(wish.facet, None)
            self.wishes.append(replace(wish, steps=again.steps + 1) if again else wish)
        self.wishes[:0] = earlier

    def _edit(self, edit: ChipEdit, guess: Guess) -> None:
        flipped = [fact.flipped() for fact in self.facts if fact.text == edit.chip]
        self.facts = [fact for fact in self.facts if fact.text != edit.chip]
        self.facts += flipped if edit.action == "flip" else []
        chip = self._take_chip(edit.chip)
        if edit.action == "rewrite":
            said = edit.text if not chip or chip.wanted else f"not {edit.text}"
            self._hear(said, guess)
        elif edit.action == "flip" and chip and chip.scale:
            opposite = _opposite_label(chip.text)
            self._add([replace(chip, text=opposite, scale=chip.scale[::-1], steps=1)])
        elif edit.action == "flip" and chip:
            self._add([replace(chip, wanted=not chip.wanted)])
        for facet, kind in list(self.comparisons.items()):
            if kind in COMPARISON_CHIPS and COMPARISON_CHIPS[kind].format(facet) == edit.chip:
                del self.comparisons[facet]
                if edit.action == "flip":
                    self.comparisons[facet] = OPPOSITES[kind]

    def _take_chip(self, text: str) -> Wish | None:
        """Remove what a chip stands for, and return it as a wish."""
        if wish := next((wish for wish in self.wishes if wish.text == text), None):
            self.wishes.remove(wish)
            return wish
        if text and text == self.scene:
            self.scene = ""
            return Wish(text)
        if term := term_for(text):  # It was read from the reference.
            self.comparisons[term.facet] = "any"
            return Wish(text, term.facet, terms=(term,), slot=term.facet)
        return None


def intent_after(rounds: tuple[Round, ...], guess: Guess) -> Intent:
    intent = Intent()
    for step in rounds:
        intent.apply(step, guess)
    return intent


def _replaces(new: Wish, old: Wish) -> bool:
    if new.text == old.text:
        return True
    if new.scale or old.scale:
        return new.slot == old.slot or (not new.wanted and old.slot.endswith(f" {new.text}"))
    if new.wanted and old.wanted:
        return new.slot == old.slot
    if new.wanted == old.wanted:
        return False
    # "No laces" ends "black laces", and "red" ends "not red"; "not navy" leaves "blue" standing.
    unwanted, wanted = (old, new) if new.wanted else (new, old)
    if unwanted.terms:
        return any(term.covers(other) for term in unwanted.terms for other in wanted.terms)
    return unwanted.slot == wanted.slot and unwanted.text.removesuffix("s") in wanted.text


def _is_about_any(old: Wish, named: list[Wish]) -> bool:
    return any(old.text == wish.text or old.slot == wish.slot for wish in named)


def _opposite_label(text: str) -> str:
    first, _, rest = text.partition(" ")
    swapped = {"more": f"less {rest}", "less": f"more {rest}", "not": rest}
    return swapped.get(first, f"not {text}")
