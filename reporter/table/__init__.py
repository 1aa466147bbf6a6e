"""A file, as it was saved, becomes a typed frame."""
