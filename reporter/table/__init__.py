"""Stage 1: a file, as it was saved, becomes a typed frame."""
