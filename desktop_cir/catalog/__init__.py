"""A table of products -> its layout -> products -> their pictures -> the library."""
