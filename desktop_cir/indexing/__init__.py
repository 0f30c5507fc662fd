"""The one pipeline from folders to a searchable library: scan, hash, decode, encode, commit."""
