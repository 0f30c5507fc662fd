import shutil
import sqlite3
from contextlib import closing

import pytest
from PIL import Image

from desktop_cir import Library, Request, Round
from desktop_cir.library.layout import (
    BACKUPS_FOLDER,
    DATABASE_FILE,
    REFERENCES_FOLDER,
    VERSIONS_FOLDER,
)
from desktop_cir.library.schema import migrations
from tests.helpers import write_picture


@pytest.fixture
def labelled(library, photos, tmp_path):
    pasted = write_picture(tmp_path / "pasted.png", 9)
    library.labels.add(
        [Round(image=pasted, text="red", dislike=photos / "2.png")], photos / "1.png"
    )
    pasted.unlink()
    run(library.folder, "INSERT INTO rejected_tags VALUES (?, ?, 'boot')", key(library, photos, 3))
    return library


def key(library, photos, number):
    return library.find(photos / f"{number}.png").key


def run(folder, statement, parameters=()):
    with closing(sqlite3.connect(folder / DATABASE_FILE)) as db, db:
        return db.execute(statement, parameters).fetchall()


def rejected(library):
    return run(library.folder, "SELECT digest, page FROM rejected_tags")


def test_a_library_from_before_labels_upgrades_whole(library, photos, tmp_path):
    library.tags.add("best", [photos / "1.png"])
    library.save_search(Request((Round(image=write_picture(tmp_path / "a.png", 9)),)), "Mood")
    status, results = library.status(), library.search(Request((Round(text="red"),))).results
    library.close()
    for table in ("label_pictures", "labels", "rejected_tags", "hasty_vectors"):
        run(library.folder, f"DROP TABLE {table}")
    run(library.folder, f"DELETE FROM {migrations.migrations_table} WHERE name LIKE 'add_%'")
    (copy,) = (library.folder / REFERENCES_FOLDER).iterdir()
    copy.rename(copy.with_suffix(".php"))  # Copies then kept whatever suffix they had.

    with Library(library.folder) as upgraded, Library(tmp_path / "new") as new:
        assert upgraded.status() == status
        assert upgraded.search(Request((Round(text="red"),))).results == results
        assert upgraded.tags.pictures("best") == [upgraded.find(photos / "1.png")]
        saved = upgraded.resume(upgraded.saved_searches()[0])
        assert upgraded.labels.add(saved.rounds, photos / "0.png") == 1
        (backup,) = (library.folder / BACKUPS_FOLDER).iterdir()
        assert new.restore(backup).tagged == 1


def test_labels_are_restored_and_wait_for_their_pictures(labelled, photos, tiny_model, tmp_path):
    labelled.backup(tmp_path / "backup.zip")
    with Library(tmp_path / "new") as new:
        assert [new.restore(tmp_path / "backup.zip").labels for _ in range(2)] == [1, 0]
        assert (new.labels.all(), rejected(new)) == (labelled.labels.all(), rejected(labelled))
        assert new.labels.triplets() == []
        new.index([photos], model=tiny_model)
        assert new.labels.triplets() == labelled.labels.triplets() != []


def test_purging_keeps_what_labels_name(labelled, photos):
    for number in (1, 2, 3):
        (photos / f"{number}.png").unlink()
    labelled.index()
    assert labelled.purge().pictures == 1
    assert rejected(labelled) == []
    (label,) = labelled.labels.all()
    assert all(labelled.open_picture(picture, 8) for picture in label.pictures())

    labelled.labels.delete(label.id)
    assert labelled.purge().pictures == 2
    assert not any((labelled.folder / REFERENCES_FOLDER).iterdir())


def test_labels_and_rejections_follow_an_edited_file(labelled, photos):
    (before,) = labelled.labels.all()
    for seed in (20, 30):
        for number in (1, 2, 3):
            write_picture(photos / f"{number}.png", seed + number)
        labelled.index()
        (label,) = labelled.labels.all()
        assert (label.id, label.created) == (before.id, before.created)
        assert label.target == key(labelled, photos, 1)
        assert label.rounds[0].dislike == (key(labelled, photos, 2),)
        assert key(labelled, photos, 3) in rejected(labelled)


def test_a_label_does_not_follow_an_edit_that_would_spoil_it(library, photos):
    library.labels.add([Round(image=photos / "0.png", crop=(0, 0, 9, 9))], photos / "trip/4.png")
    library.labels.add([Round(image=photos / "1.png", text="red")], photos / "2.png")
    before = library.labels.all()
    Image.new("RGB", (7, 7)).save(photos / "0.png")
    shutil.copy(photos / "1.png", photos / "2.png")
    library.index()
    assert library.labels.all() == before


def test_labels_that_an_edit_makes_the_same_become_one(library, photos):
    for number in (1, 2):
        library.labels.add([Round(text="red")], photos / f"{number}.png")
    shutil.copy(photos / "1.png", photos / "2.png")
    library.index()
    assert [label.target for label in library.labels.all()] == [key(library, photos, 1)]


def test_scans_skip_trained_versions(library, photos):
    write_picture(photos / VERSIONS_FOLDER / "plot.png", 9)
    assert library.index() == 0
