"""The tables of what the user makes: tags and collections. Part of the first migration."""

TABLES = """
    CREATE TABLE groupings (
        id INTEGER PRIMARY KEY,
        kind TEXT NOT NULL,  -- 'tag' or 'collection'
        name TEXT NOT NULL,
        folded TEXT NOT NULL,  -- the name as it is compared
        UNIQUE (kind, folded)
    );

    -- By content and not by picture id, so that a backup can be restored before indexing.
    CREATE TABLE members (
        id INTEGER PRIMARY KEY,
        grouping_id INTEGER NOT NULL REFERENCES groupings ON DELETE CASCADE,
        position INTEGER NOT NULL,
        digest TEXT NOT NULL,
        page INTEGER NOT NULL,
        UNIQUE (digest, page, grouping_id)
    );
    CREATE INDEX members_in_order ON members (grouping_id, position);
"""
