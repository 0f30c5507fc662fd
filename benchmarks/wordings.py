"""Ways to say each move of a search. A model wrote them."""

PLAIN = {
    "colour": ["in {}", "make it {}"],
    "correct": ["actually {}", "{} instead"],
    "not": ["not {}"],
    "subject": ["a {} instead"],
    "keep": ["same colour but a {}"],
    "pattern": ["{}"],
    "with": ["with a {}"],
    "without": ["no {}", "without the {}"],
}

WORDINGS = {"plain": PLAIN}
