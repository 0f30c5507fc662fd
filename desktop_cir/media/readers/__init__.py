"""One module per family of formats.

Each imports its library inside the function that reads, so that nobody waits for a library
that their files do not need.
"""
