"""A collection or a list of results -> copied files, a table, a contact sheet or a lookbook."""
