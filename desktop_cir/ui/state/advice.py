"""The library's advice names commands and their options, which in the window are controls."""

from desktop_cir.errors import CirError

CHOOSE_ENCODING = ", or choose its Encoding above"
CONTROLS = {
    ", or name its encoding, as in --encoding cp1252": CHOOSE_ENCODING,
    "with --decimal point or --decimal comma": "under Numbers above",
    "give --match-column one of": "choose the Picture column from",
    "with --name": "under the Name",
    "`fields` lists them": "Filters lists them",
    "`status` lists them": "The sidebar lists them",
    "`catalog list` shows them all": "File > Import a catalogue lists them all",
    "one that `backup` made": "one that File > Back up made",
}


def for_the_window(error: CirError) -> CirError:
    text = str(error)
    for command, control in CONTROLS.items():
        text = text.replace(command, control)
    return error if text == str(error) else CirError(text)
