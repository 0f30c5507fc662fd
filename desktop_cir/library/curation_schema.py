"""The tables of what the user makes: tags, collections and ratings. In the first migration."""

NAMES = ("groupings", "members", "member_notes", "product_members", "chosen_variants", "ratings")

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

    CREATE TABLE member_notes (
        member_id INTEGER PRIMARY KEY REFERENCES members ON DELETE CASCADE,
        note TEXT NOT NULL
    );

    -- By name, so that a member outlasts its catalogue. Positions are shared with `members`.
    CREATE TABLE product_members (
        grouping_id INTEGER NOT NULL REFERENCES groupings ON DELETE CASCADE,
        position INTEGER NOT NULL,
        catalogue TEXT NOT NULL,
        handle TEXT NOT NULL,
        note TEXT NOT NULL DEFAULT '',
        PRIMARY KEY (grouping_id, catalogue, handle)
    ) WITHOUT ROWID;

    -- The variant through which a product was collected, so that the red one stays red.
    CREATE TABLE chosen_variants (
        grouping_id INTEGER NOT NULL,
        catalogue TEXT NOT NULL,
        handle TEXT NOT NULL,
        sku TEXT NOT NULL,
        PRIMARY KEY (grouping_id, catalogue, handle),
        FOREIGN KEY (grouping_id, catalogue, handle) REFERENCES product_members ON DELETE CASCADE
    ) WITHOUT ROWID;

    -- Nought stars is a row too, because it overrules the rating inside a file.
    CREATE TABLE ratings (
        digest TEXT NOT NULL,
        page INTEGER NOT NULL,
        stars INTEGER NOT NULL CHECK (stars BETWEEN 0 AND 5),
        PRIMARY KEY (digest, page)
    ) WITHOUT ROWID;
"""
