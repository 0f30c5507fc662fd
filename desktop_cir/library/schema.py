"""The database's tables. A released migration never changes; a change is a new migration."""

from sqlite_utils import Database, Migrations

from desktop_cir.library import catalogue_schema, curation_schema, label_schema

migrations = Migrations("library")

# What the user made, which no indexing brings back. Backups hold these tables.
USER_TABLES = (*curation_schema.NAMES, "searches", *label_schema.NAMES)


@migrations()
def create_tables(db: Database) -> None:
    db.executescript("""
        -- Paths are bytes, because file names need not be text.
        CREATE TABLE roots (id INTEGER PRIMARY KEY AUTOINCREMENT, path BLOB NOT NULL UNIQUE);

        CREATE TABLE files (
            root_id INTEGER NOT NULL REFERENCES roots ON DELETE CASCADE,
            path BLOB NOT NULL,  -- from the root, with forward slashes on every system
            size INTEGER NOT NULL,
            modified_ns INTEGER NOT NULL,
            digest TEXT,
            problem TEXT,
            offline INTEGER NOT NULL DEFAULT 0,
            PRIMARY KEY (root_id, path),
            CHECK ((digest IS NULL) != (problem IS NULL))
        ) WITHOUT ROWID;
        CREATE INDEX files_by_digest ON files (digest);
        CREATE INDEX offline_files ON files (offline) WHERE offline;

        -- Folders that lead to another drive. When one is empty, its files are offline, not gone.
        CREATE TABLE mounts (
            root_id INTEGER NOT NULL REFERENCES roots ON DELETE CASCADE,
            path BLOB NOT NULL,
            PRIMARY KEY (root_id, path)
        );

        CREATE TABLE unsupported (
            root_id INTEGER NOT NULL REFERENCES roots ON DELETE CASCADE,
            suffix TEXT NOT NULL,
            count INTEGER NOT NULL,
            PRIMARY KEY (root_id, suffix)
        );

        CREATE TABLE pictures (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            digest TEXT NOT NULL,  -- SHA-256 of the whole file
            page INTEGER NOT NULL,
            pages INTEGER NOT NULL,
            width INTEGER NOT NULL,
            height INTEGER NOT NULL,
            format TEXT NOT NULL,
            transparent INTEGER NOT NULL,
            truncated INTEGER NOT NULL,
            hidden INTEGER NOT NULL DEFAULT 0,  -- no file has this content now
            UNIQUE (digest, page)
        );
        CREATE INDEX hidden_pictures ON pictures (hidden) WHERE hidden;
        CREATE INDEX pages_of_documents ON pictures (id) WHERE pages > 1;

        CREATE TRIGGER file_added AFTER INSERT ON files BEGIN
            UPDATE pictures SET hidden = 0 WHERE digest = new.digest AND hidden;
        END;
        CREATE TRIGGER file_edited AFTER UPDATE OF digest ON files BEGIN
            UPDATE pictures
            SET hidden = NOT EXISTS (SELECT 1 FROM files WHERE files.digest = pictures.digest)
            WHERE digest IN (old.digest, new.digest);
        END;
        CREATE TRIGGER file_removed AFTER DELETE ON files BEGIN
            UPDATE pictures SET hidden = 1
            WHERE digest = old.digest
            AND NOT EXISTS (SELECT 1 FROM files WHERE digest = old.digest);
        END;

        -- Files again, by picture id and by name as it is compared, so that filters need no join.
        CREATE TABLE locations (
            id INTEGER PRIMARY KEY AUTOINCREMENT,  -- only rises, so "new since" is a range
            root_id INTEGER NOT NULL,
            path BLOB NOT NULL,
            picture_id INTEGER NOT NULL,
            size INTEGER NOT NULL,
            folder BLOB NOT NULL,  -- from the root, composed, with a final slash
            name TEXT NOT NULL,
            stem TEXT NOT NULL,
            FOREIGN KEY (root_id, path) REFERENCES files ON DELETE CASCADE
        );
        CREATE INDEX locations_by_file ON locations (root_id, path);
        CREATE INDEX locations_by_picture ON locations (picture_id);
        CREATE INDEX locations_by_stem ON locations (stem);

        -- From EXIF and XMP.
        CREATE TABLE details (
            picture_id INTEGER PRIMARY KEY REFERENCES pictures ON DELETE CASCADE,
            taken TEXT,  -- by the camera's clock, as 2023-07-14T18:30:00
            rating INTEGER
        );

        -- The .xmp file beside a file, as it was when its values were put into `details`.
        CREATE TABLE sidecars (
            location_id INTEGER PRIMARY KEY REFERENCES locations ON DELETE CASCADE,
            size INTEGER NOT NULL,
            modified_ns INTEGER NOT NULL
        );

        CREATE TABLE keywords (
            picture_id INTEGER NOT NULL REFERENCES pictures ON DELETE CASCADE,
            folded TEXT NOT NULL,
            keyword TEXT NOT NULL,
            PRIMARY KEY (picture_id, folded)
        ) WITHOUT ROWID;
        CREATE INDEX keywords_by_text ON keywords (folded);

        -- A picture's prominent colours, in Lab.
        CREATE TABLE colours (
            picture_id INTEGER NOT NULL REFERENCES pictures ON DELETE CASCADE,
            lightness INTEGER NOT NULL,
            a INTEGER NOT NULL,
            b INTEGER NOT NULL,
            PRIMARY KEY (picture_id, lightness, a, b)
        ) WITHOUT ROWID;

        CREATE TABLE thumbnails (
            picture_id INTEGER PRIMARY KEY REFERENCES pictures ON DELETE CASCADE,
            jpeg BLOB NOT NULL
        );

        CREATE TABLE spaces (
            id INTEGER PRIMARY KEY,
            fingerprint TEXT NOT NULL UNIQUE,
            source TEXT NOT NULL,
            dimensions INTEGER NOT NULL,
            generation TEXT NOT NULL  -- changes when vectors are deleted, which outdates caches
        );

        CREATE TABLE vectors (
            id INTEGER PRIMARY KEY AUTOINCREMENT,  -- only rises, so "newer than a cache" is a range
            space_id INTEGER NOT NULL REFERENCES spaces,
            picture_id INTEGER NOT NULL REFERENCES pictures ON DELETE CASCADE,
            vector BLOB NOT NULL,  -- little-endian float16, unit length
            UNIQUE (picture_id, space_id)
        );

        CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);  -- values are JSON

        CREATE TABLE searches (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL,
            request TEXT NOT NULL,  -- JSON, naming pictures by content
            pinned INTEGER NOT NULL,
            used_at REAL NOT NULL
        );

        -- Files that have changed, until the user's data has been passed on to their new content.
        CREATE TABLE edits (
            root_id INTEGER NOT NULL,
            path BLOB NOT NULL,
            old_digest TEXT NOT NULL,
            old_files INTEGER NOT NULL,  -- how many held that content
            PRIMARY KEY (root_id, path),
            FOREIGN KEY (root_id, path) REFERENCES files ON DELETE CASCADE
        ) WITHOUT ROWID;
    """)
    db.executescript(curation_schema.TABLES)
    db.executescript(catalogue_schema.TABLES)


@migrations()
def add_labels(db: Database) -> None:
    db.executescript(label_schema.TABLES)


@migrations()
def add_hasty_vectors(db: Database) -> None:
    db.executescript("""
        -- Those that `--speed fast` made.
        CREATE TABLE hasty_vectors (
            vector_id INTEGER PRIMARY KEY REFERENCES vectors ON DELETE CASCADE
        );
    """)
