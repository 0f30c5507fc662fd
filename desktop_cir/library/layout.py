"""What a library's folder holds."""

DATABASE_FILE = "desktop-cir.db"
# Scans skip these names, so a library may lie inside a folder that it, or another, indexes.
CACHE_FOLDER = "desktop-cir-cache"
REFERENCES_FOLDER = "desktop-cir-references"
VERSIONS_FOLDER = "desktop-cir-trained"
BACKUPS_FOLDER = "desktop-cir-backups"
