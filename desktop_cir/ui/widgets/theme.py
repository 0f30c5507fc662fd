"""The light and the dark look, from `resources/styles/`."""

import sys
import tomllib
from importlib import resources
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPalette
from PySide6.QtWidgets import QApplication

APPEARANCES = {
    "system": Qt.ColorScheme.Unknown,
    "light": Qt.ColorScheme.Light,
    "dark": Qt.ColorScheme.Dark,
}

_RESOURCES = resources.files("desktop_cir.resources")
_THEMES = tomllib.loads((_RESOURCES / "styles" / "colours.toml").read_text("utf-8"))
_STYLE_SHEETS = ("window.qss", "sheets.qss")
_Role = QPalette.ColorRole
_PALETTE = {
    "chrome": (_Role.Window, _Role.AlternateBase),
    "canvas": (_Role.Base,),
    "raised": (_Role.Button, _Role.ToolTipBase),
    "text": (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText),
    "muted": (_Role.PlaceholderText,),
    "accent": (_Role.Highlight, _Role.Accent, _Role.Link),
    "on_accent": (_Role.HighlightedText,),
}
_current: dict[str, str] = {}


def colour(name: str) -> QColor:
    return QColor(_current[name])


def font(pixels: int, weight: QFont.Weight = QFont.Weight.Normal) -> QFont:
    chosen = QApplication.font()
    chosen.setPixelSize(pixels)
    chosen.setWeight(weight)
    return chosen


def app_icon() -> QIcon:
    return QIcon(str(_RESOURCES / "icon.svg"))


def apply(appearance: str) -> None:
    """Restyle the whole application, if it does not have that look already."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    hints = application.styleHints()
    # This reaches the title bar and native dialogs, on the platforms that allow it.
    hints.setColorScheme(APPEARANCES.get(appearance, Qt.ColorScheme.Unknown))
    if appearance not in _THEMES:
        appearance = "dark" if hints.colorScheme() == Qt.ColorScheme.Dark else "light"
    if _current == _THEMES[appearance]:
        return
    if not _current:
        application.setStyle("Fusion")
        application.setFont(_base_font())
    _current.update(_THEMES[appearance])
    application.setPalette(_palette())
    rules = ((_RESOURCES / "styles" / name).read_text("utf-8") for name in _STYLE_SHEETS)
    application.setStyleSheet(Template("".join(rules)).safe_substitute(_current))


def _base_font() -> QFont:
    base = font(13)
    if sys.platform == "linux":  # Elsewhere the system's own font is the right one.
        base.setFamilies(["Inter", base.family()])
        base.setFeature(QFont.Tag("calt"), 0)  # Inter would turn the x in "64x64.png" into a cross.
        base.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
        base.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return base


def _palette() -> QPalette:
    palette = QPalette(colour("raised"), colour("chrome"))
    for name, roles in _PALETTE.items():
        for role in roles:
            palette.setColor(role, colour(name))
    for role in _PALETTE["text"]:
        palette.setColor(QPalette.ColorGroup.Disabled, role, colour("faint"))
    return palette
