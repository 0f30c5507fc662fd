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

PARAPHRASED = {
    "colour": [
        "do they come in {}?",
        "I'd love a {} one",
        "{} would be nicer",
        "can you find it in {} for me",
        "let's see the {} version",
        "recolour it {}",
    ],
    "correct": [
        "hmm no, {}",
        "changed my mind: {}",
        "scrap that, go with {}",
        "{} might work better",
        "or rather {}",
        "switch to {}",
    ],
    "not": [
        "I can't stand {}",
        "anything that isn't {}",
        "hide the {} ones",
        "{} is out",
        "please no {}",
        "some other colour than {}",
    ],
    "subject": [
        "what about a {}?",
        "now show me a {}",
        "I'm really after a {}",
        "let's do a {} this time",
        "could it be a {}",
        "{} please",
    ],
    "keep": [
        "a {} in that shade",
        "I need a {} that matches",
        "find a {} to go with it, identical colour",
        "keep the colour but show me a {}",
        "a {} of exactly this color",
        "love the colour, want a {}",
    ],
    "pattern": ["something {}", "a {} version", "is there a {} one?"],
    "with": ["it needs a {}", "should have a {}", "stick a {} on it", "one that features a {}"],
    "without": ["the {} has to go", "minus the {}", "I could do without the {}", "ditch the {}"],
}

WORDINGS = {"plain": PLAIN, "paraphrased": PARAPHRASED}
