"""How much each signal counts. docs/quality.md says what these were chosen on.

A direction's weight is per standard deviation of the library, a value's is per unit of
log-probability, and a likeness's is per unit of cosine.
"""

from desktop_cir.search.vocabulary import COLOUR, MATERIAL, PATTERN, SETTING, STYLE, SUBJECT

# The wanted picture in words, with the reference's subject and without it.
DESCRIPTION = 0.9
CHANGE = 0.75

PSEUDO_WORD = 0.6  # The same with a learned word for the reference, after adapting to a library.

LIKENESS = 8.3
# The bonus for showing the very same thing. It is less when a detail should differ, which the
# same thing in another colour cannot offer.
KINSHIP = 2.0
KINSHIP_WITH_NEW_DETAILS = 1.0
CLOSENESS_RANGE = 3.0  # the factor at either end of the closeness control
LIKENESS_SHARE_FOR_NEW_SUBJECT = 0.3
LIKENESS_SHARE_FOR_NEW_STYLE = 0.5


# The reference's own values, where the feedback is silent about them and where it asks for them.
KEPT = {SUBJECT: 1.0, COLOUR: 0.5, STYLE: 0.3}
KEPT_ACROSS_STYLES = {SUBJECT: 2.4}
KEPT_ON_REQUEST = 2.0

WANTED = {SUBJECT: 1.2, COLOUR: 1.0, PATTERN: 1.0, MATERIAL: 0.6, STYLE: 3.0, SETTING: 0.8}
UNWANTED = 2.5
RELATIVES = 0.3  # how well maroon will do for burgundy
SHADES = 0.4  # and how well burgundy will do for red
WITHOUT_PICTURES = 0.5  # With no likeness to outvote, wishes need less weight.

DETAIL = 1.0
COMPARATIVE = 0.45
# A result must differ from the reference by this step, or lose by its shortfall times this much.
STEP = 1.0
INSISTENCE = 1.0
INSISTENCE_ON_UNWANTED = 3.0

LIKED = 4.0
DISLIKED = 1.5
# The encoder reads the first two of these far more surely than the rest.
SHARED_BY_LIKES = {SUBJECT: 4.0, COLOUR: 8.0, STYLE: 1.0, PATTERN: 1.0}
SHARED_BY_DISLIKES = {COLOUR: 1.5, STYLE: 1.0, PATTERN: 0.5}

# Words in a product's text or a picture's tags. The encoder already knows the vocabulary's values,
# and "to wear with a skirt" describes no skirt, so those count only in a search by words alone.
MENTIONED_SCENE = 1.5
MENTIONED_DETAIL = 0.8
MENTIONED_VALUE = 0.25
