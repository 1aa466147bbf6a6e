"""The little language of `formula` and `where`. It is read with Python's grammar, and never run as Python."""
