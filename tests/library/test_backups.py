import sqlite3
import zipfile
from contextlib import closing

import pytest
from sqlite_utils import Migrations

from desktop_cir import CirError, Library, Request, Round
from desktop_cir.library import database, schema
from desktop_cir.library.groupings import Grouping
from desktop_cir.library.layout import BACKUPS_FOLDER, DATABASE_FILE, REFERENCES_FOLDER
from desktop_cir.library.restoring import Restored
from tests.helpers import write_picture
from tests.indexing.observing import counts


@pytest.fixture
def curated(library, photos, tmp_path):
    library.collections.add("Board", [photos / "2.png", photos / "0.png"])
    library.collections.add("Empty", [])
    library.tags.add("best", [photos / "1.png"])
    pasted = write_picture(tmp_path / "pasted.png", 9)
    library.save_search(Request((Round(image=pasted, dislike=(photos / "3.png",)),)), "Mood")
    pasted.unlink()
    return library


def users_data(library):
    return (
        [
            (each.name, [picture.key for picture in curation.pictures(each.name)])
            for curation in (library.tags, library.collections)
            for each in curation.all()
        ],
        [(each.name, each.request, each.pinned) for each in library.saved_searches()],
    )


def next_release(patch, change):
    """Make this a release with one more migration."""
    migrations = Migrations(schema.migrations.name)
    for released in (schema.create_tables, schema.add_labels, schema.add_hasty_vectors):
        migrations()(released)
    migrations(name="made_up")(change)
    patch.setattr(database, "migrations", migrations)


def shout(db):
    db.execute("UPDATE groupings SET name = upper(name)")


def test_a_backup_restores_into_a_library_that_is_indexed_later(
    curated, photos, tiny_model, tmp_path
):
    curated.backup(tmp_path / "backup.zip")
    with Library(tmp_path / "new") as new:
        assert new.restore(tmp_path / "backup.zip") == Restored(tagged=1, collected=2, searches=1)
        new.index([photos], model=tiny_model)
        assert users_data(new) == users_data(curated)
        assert len(new.search(new.resume(new.saved_searches()[0])).results) == 5


def test_restoring_only_adds(curated, photos, tmp_path):
    curated.backup(tmp_path / "backup.zip")
    curated.collections.add("Board", [photos / "3.png"])
    curated.delete_search(curated.saved_searches()[0].id)
    curated.save_search(Request((Round(text="other"),)), "Mood")
    assert curated.restore(tmp_path / "backup.zip") == Restored(0, 0, 1)
    assert curated.restore(tmp_path / "backup.zip") == Restored(0, 0, 0)
    assert curated.collections.all() == [Grouping("Board", 3), Grouping("Empty", 0)]
    assert len(curated.saved_searches()) == 2


def test_a_backup_overwrites_nothing_and_other_files_restore_nothing(curated, photos, tmp_path):
    before = (photos / "0.png").read_bytes()
    with pytest.raises(CirError, match="already exists"):
        curated.backup(photos / "0.png")
    assert (photos / "0.png").read_bytes() == before

    curated.backup(tmp_path / "cut.zip")
    (tmp_path / "cut.zip").write_bytes((tmp_path / "cut.zip").read_bytes()[:-100])
    for name, member in (("other.zip", "a.txt"), ("rubbish.zip", DATABASE_FILE)):
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            archive.writestr(member, "rubbish" * 100)
    for name in ("photos/0.png", "cut.zip", "other.zip", "rubbish.zip"):
        with pytest.raises(CirError, match="not a backup"):
            curated.restore(tmp_path / name)


def test_a_migration_is_preceded_by_a_backup_that_the_new_release_restores(curated, monkeypatch):
    assert not (curated.folder / BACKUPS_FOLDER).exists()
    next_release(monkeypatch, lambda db: (shout(db), db.execute("DELETE FROM members")))
    Library(curated.folder).close()
    with Library(curated.folder) as upgraded:
        assert upgraded.tags.all() == [Grouping("BEST", 0)]
        (backup,) = (curated.folder / BACKUPS_FOLDER).iterdir()
        monkeypatch.undo()
        next_release(monkeypatch, shout)
        upgraded.tags.delete("best")
        upgraded.restore(backup)
        assert upgraded.tags.all() == [Grouping("BEST", 1)]


def test_a_migration_that_fails_changes_nothing(curated, monkeypatch):
    before = users_data(curated)
    with monkeypatch.context() as patch:
        next_release(patch, lambda db: (shout(db), 1 / 0))
        with pytest.raises(ZeroDivisionError):
            Library(curated.folder)
    with Library(curated.folder) as reopened:
        assert users_data(reopened) == before


def test_a_newer_library_or_backup_is_refused_untouched(library, tmp_path, monkeypatch):
    def contents():
        return {file.name: file.read_bytes() for file in (tmp_path / "newer").iterdir()}

    with monkeypatch.context() as patch:
        next_release(patch, shout)
        with Library(tmp_path / "newer") as newer:
            newer.backup(tmp_path / "newer.zip")
    before = contents()
    with pytest.raises(CirError, match="newer Desktop CIR"):
        Library(tmp_path / "newer")
    assert contents() == before
    with pytest.raises(CirError, match=r"newer Desktop CIR made .*newer\.zip"):
        library.restore(tmp_path / "newer.zip")


def test_purging(curated, photos, tmp_path, other_tiny_model):
    curated.index(model=other_tiny_model)
    curated.keep(write_picture(tmp_path / "never-saved.png", 10))
    tagged = curated.find(photos / "1.png")
    for name in ("1.png", "3.png"):  # The saved search names 3.png.
        (photos / name).rename(tmp_path / name)
    curated.index()
    saved = curated.resume(curated.saved_searches()[0])
    with Library(curated.folder) as window:
        before = [each.picture for each in window.search(saved).results]
        thumbnail = window.thumbnail(tagged.id)

        purged = curated.purge()
        assert (purged.pictures, purged.models) == (1, 1)
        assert [each.picture for each in window.search(saved).results] == before
        assert not any(thumbnail in file.read_bytes() for file in curated.folder.glob("*.db*"))
    assert len(list((curated.folder / REFERENCES_FOLDER).iterdir())) == 1
    with closing(sqlite3.connect(curated.folder / DATABASE_FILE)) as db:
        assert db.execute("SELECT count(*) FROM vectors").fetchone() == (5,)

    (tmp_path / "1.png").rename(photos / "1.png")
    assert curated.index() == 1
    assert curated.tags.all() == [Grouping("best", 0)]
    curated.restore(purged.backup)
    assert curated.tags.all() == [Grouping("best", 1)]


def test_purging_keeps_offline_pictures(curated, photos, tmp_path):
    photos.rename(tmp_path / "unplugged")
    curated.index()
    assert vars(curated.purge()) == {"pictures": 0, "models": 0, "backup": None}
    assert counts(curated) == (6, 6, 6)
