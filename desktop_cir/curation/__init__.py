"""The API's tags, collections and ratings. Every change returns an edit that can be undone."""

from desktop_cir.curation.collecting import Collections
from desktop_cir.curation.entries import Entry
from desktop_cir.curation.grouping import Curation
from desktop_cir.curation.rating import Rater
from desktop_cir.curation.undoing import Edit, Edits

__all__ = ["Collections", "Curation", "Edit", "Edits", "Entry", "Rater"]
