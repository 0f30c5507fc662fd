"""Everything stored: SQLite holds the truth, and the vector file and HNSW graph are caches."""
