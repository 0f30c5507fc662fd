"""What the library's own words look like: the thesaurus, and tags to suggest."""
