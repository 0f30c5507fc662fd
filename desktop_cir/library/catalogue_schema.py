"""The tables of catalogues and of searchable text. Part of the first migration."""

# One full-text table holds every kind of text, so that their BM25 scores can be compared.
# A row's id is that of its product, or that of its picture or tag plus one of these.
KEYWORD_TEXTS = 1 << 40
TAG_TEXTS = 2 << 40

TABLES = f"""
    CREATE TABLE catalogues (
        id INTEGER PRIMARY KEY,
        name TEXT NOT NULL,
        folded TEXT NOT NULL UNIQUE,
        source BLOB NOT NULL,  -- the file that was last imported
        layout TEXT NOT NULL,
        columns TEXT NOT NULL,  -- JSON
        choices TEXT NOT NULL,  -- JSON: what the user overrode, for the next import
        linked_to INTEGER NOT NULL  -- the last of `locations` that was matched against it
    );

    CREATE TABLE products (
        id INTEGER PRIMARY KEY,
        catalogue_id INTEGER NOT NULL REFERENCES catalogues ON DELETE CASCADE,
        handle TEXT NOT NULL,
        discontinued INTEGER NOT NULL,
        rows TEXT NOT NULL,  -- JSON: the table's rows, without their empty cells
        UNIQUE (catalogue_id, handle)
    );
    CREATE INDEX discontinued_products ON products (discontinued) WHERE discontinued;

    -- Narrow, because filters scan it.
    CREATE TABLE variants (
        id INTEGER PRIMARY KEY,
        product_id INTEGER NOT NULL REFERENCES products ON DELETE CASCADE,
        price REAL,
        in_stock INTEGER
    );
    CREATE INDEX variants_by_product ON variants (product_id);

    CREATE TABLE variant_cells (
        variant_id INTEGER PRIMARY KEY REFERENCES variants ON DELETE CASCADE,
        sku TEXT NOT NULL,
        title TEXT NOT NULL,
        cells TEXT NOT NULL  -- JSON: its row, with the product's cells filled in
    );

    -- SKUs, handles and barcodes, as they are compared.
    CREATE TABLE codes (
        variant_id INTEGER NOT NULL REFERENCES variants ON DELETE CASCADE,
        code TEXT NOT NULL,
        PRIMARY KEY (variant_id, code)
    ) WITHOUT ROWID;
    CREATE INDEX codes_by_text ON codes (code);

    CREATE TABLE facets (
        id INTEGER PRIMARY KEY,
        catalogue_id INTEGER NOT NULL REFERENCES catalogues ON DELETE CASCADE,
        name TEXT NOT NULL,  -- a column, or an option such as Size
        folded TEXT NOT NULL,
        kind TEXT NOT NULL,  -- 'number', 'date' or 'text'
        summary TEXT NOT NULL  -- JSON: the commonest values, as the table spells them
    );

    -- An inverted index: far fewer rows to write and to read than one for each cell.
    CREATE TABLE facet_values (
        facet_id INTEGER NOT NULL REFERENCES facets ON DELETE CASCADE,
        folded TEXT NOT NULL,
        number REAL,
        variants TEXT NOT NULL,  -- ids, with commas between
        PRIMARY KEY (facet_id, folded)
    ) WITHOUT ROWID;

    -- What the table calls a product's pictures, in order, with a row for each picture found.
    CREATE TABLE picture_names (
        id INTEGER PRIMARY KEY,
        product_id INTEGER NOT NULL REFERENCES products ON DELETE CASCADE,
        variant INTEGER,  -- counted within the product; NULL for a view of the whole product
        text TEXT NOT NULL,
        fallback INTEGER NOT NULL,
        needs_folder INTEGER NOT NULL,
        stem TEXT NOT NULL,  -- how the name of any file that it can match begins
        picture_id INTEGER REFERENCES pictures ON DELETE SET NULL
    );
    CREATE INDEX picture_names_by_product ON picture_names (product_id);
    CREATE INDEX picture_names_by_picture ON picture_names (picture_id);

    -- The pictures that may stand for each variant.
    CREATE TABLE links (
        variant_id INTEGER NOT NULL REFERENCES variants ON DELETE CASCADE,
        picture_id INTEGER NOT NULL REFERENCES pictures ON DELETE CASCADE,
        position INTEGER NOT NULL,  -- among the product's pictures
        own INTEGER NOT NULL,  -- it shows this very variant
        PRIMARY KEY (variant_id, picture_id)
    ) WITHOUT ROWID;
    CREATE INDEX links_by_picture ON links (picture_id);

    CREATE VIRTUAL TABLE texts USING fts5 (
        title, body, tokenize = 'porter unicode61 remove_diacritics 2'
    );
    CREATE TRIGGER picture_text_removed AFTER DELETE ON pictures BEGIN
        DELETE FROM texts WHERE rowid = {KEYWORD_TEXTS} + old.id;
    END;
    CREATE TRIGGER tag_text_added AFTER INSERT ON groupings WHEN new.kind = 'tag' BEGIN
        INSERT INTO texts (rowid, title) VALUES ({TAG_TEXTS} + new.id, new.name);
    END;
    CREATE TRIGGER tag_text_renamed AFTER UPDATE OF name ON groupings BEGIN
        UPDATE texts SET title = new.name WHERE rowid = {TAG_TEXTS} + new.id;
    END;
    CREATE TRIGGER tag_text_removed AFTER DELETE ON groupings BEGIN
        DELETE FROM texts WHERE rowid = {TAG_TEXTS} + old.id;
    END;
"""
