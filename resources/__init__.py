"""Icons, styles, vocabularies and drawings. Read them with importlib.resources."""
