from importlib import metadata

from desktop_cir.ui.sheets.controls import Choice
from tests.helpers import write_picture


def choose(user, name, value):
    choices = user.dialog().findChildren(Choice)
    choice = next(each for each in choices if each.accessibleName() == name)
    choice.setCurrentIndex(choice.findData(value))


def test_settings_apply_at_once_and_are_remembered(user, open_window, library, photos):
    def hasty():
        spaces = library.versions.store.spaces
        return spaces.hasty(spaces.serving())

    user.choose("File", "Settings…")
    for name, value in {"Appearance": "dark", "Index on": "cpu", "Speed": "fast"}.items():
        choose(user, name, value)
    assert user.window.appearance == "dark"
    user.close_dialog()
    user.window.close()

    write_picture(photos / "new.png", 9)
    user = open_window(library.folder)
    user.wait(lambda: len(user.names()) == 7)
    assert hasty() == [library.find(photos / "new.png").id]
    user.choose("File", "Settings…")
    user.push("Refine this library", user.dialog())
    user.wait(lambda: not hasty())
    assert user.library.indexer.encoding.speed == "normal"


def test_about_names_the_release_and_the_log(user):
    user.choose("Help", "About Desktop CIR")
    assert user.sees(f"Desktop CIR {metadata.version('desktop-cir')}")
    assert user.button("desktop-cir.log")
