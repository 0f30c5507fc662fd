"""The sheets' own rules, in the colours of the present theme."""

from importlib import resources
from string import Template

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from desktop_cir.ui.widgets.theme import colour

_RULES = Template(
    (resources.files("desktop_cir.resources") / "styles" / "sheets.qss").read_text("utf-8")
)


def dress(widget: QWidget) -> None:
    names = _RULES.get_identifiers()
    rules = _RULES.substitute(
        {name: colour(name).name(QColor.NameFormat.HexArgb) for name in names}
    )
    if rules != widget.styleSheet():
        widget.setStyleSheet(rules)
