"""Ways to say each move of a search, all written by models.

The grammar was developed on PLAIN and VARIED. The writer of UNSEEN had not seen the grammar, and
the grammar has not been fitted to it: keep it so, or its score means nothing.
"""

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

VARIED = {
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

UNSEEN = {
    "colour": [
        "in {} please",
        "do you have this in {}?",
        "same thing but {}",
        "I'd love a {} one",
        "{} version",
        "can i get it in {} tho",
        "Could you show me what this looks like in {}?",
        "nice, but it needs to be {} to go with the rest",
    ],
    "correct": [
        "actually {}",
        "no wait, make it {}",
        "hmm, on second thought {} would be better",
        "scratch that, {}",
        "sorry I meant {}",
        "let's try {} instead",
        "changed my mind, go with {}",
        "nah forget that colour, show me {} ones",
    ],
    "not": [
        "not {}",
        "anything but {}",
        "no {} please",
        "I really don't like {}",
        "any colour except {}",
        "pls stop showing me {} ones",
        "{} doesn't work for me",
        "I'd rather avoid {} if possible",
    ],
    "subject": [
        "a {} instead",
        "same style but as a {}",
        "I'm actually looking for a {}",
        "do you have a {} like this?",
        "make it a {}",
        "{} version of this",
        "love the look but i need a {}",
        "Could I see something similar, only a {}?",
    ],
    "keep": [
        "a {} in the same colour",
        "{} in this color",
        "matching {}",
        "I want a {} that's the same shade as this",
        "same colour but a {}",
        "got a {} in that exact colour?",
        "keep the color, change it to a {}",
        "Could you find me a {} to match this colour, please?",
    ],
    "pattern": [
        "{} please",
        "make it {}",
        "same but {}",
        "is there a {} version?",
        "I'd prefer something {}",
        "like this only {}",
        "any {} ones",
        "would be so much nicer if it was {}",
    ],
    "with": [
        "with a {}",
        "add a {}",
        "needs a {}",
        "same but it should have a {}",
        "is there one that has a {}?",
        "w/ {}",
        "I'd like it to come with a {}, please",
        "love it, just wish it had a {}",
    ],
    "without": [
        "no {}",
        "without the {}",
        "lose the {}",
        "same but minus the {}",
        "can you get rid of the {}?",
        "I don't want the {} on it",
        "w/o {}",
        "nice but the {} has to go",
    ],
}

WORDINGS = {"plain": PLAIN, "varied": VARIED, "unseen": UNSEEN}
