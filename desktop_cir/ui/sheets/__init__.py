"""The dialogs for catalogues, exports and duplicates, and the popover for filters.

Import each from its own module. Child processes import `jobs`, and must not get Qt with it.
"""
