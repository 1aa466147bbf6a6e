"""The latest files, and an entry for each version that is written once and never changed."""
