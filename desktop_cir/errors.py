"""The one exception that interfaces show as a message instead of a traceback."""


class CirError(Exception):
    """Something the user can put right. The message is one line: the cause, then the cure."""
