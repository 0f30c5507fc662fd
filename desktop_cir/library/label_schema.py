"""The tables of what the user teaches: labels, and suggested tags that were wrong."""

NAMES = ("labels", "label_pictures", "rejected_tags")

TABLES = """
    CREATE TABLE labels (
        id INTEGER PRIMARY KEY AUTOINCREMENT,  -- never reused, so a deletion can be undone
        created REAL NOT NULL,
        triplet TEXT NOT NULL UNIQUE  -- JSON: "rounds" and "target", naming pictures by content
    );

    -- The contents that each label names, so that an edited file finds its labels at once.
    CREATE TABLE label_pictures (
        digest TEXT NOT NULL,
        label_id INTEGER NOT NULL REFERENCES labels ON DELETE CASCADE,
        PRIMARY KEY (digest, label_id)
    ) WITHOUT ROWID;
    CREATE INDEX label_pictures_by_label ON label_pictures (label_id);

    CREATE TABLE rejected_tags (
        digest TEXT NOT NULL,
        page INTEGER NOT NULL,
        folded TEXT NOT NULL,  -- the tag's name as it is compared
        PRIMARY KEY (digest, page, folded)
    ) WITHOUT ROWID;
"""
