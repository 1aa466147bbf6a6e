"""Stage 6: the numbers and coded findings of the report, as frozen results."""
