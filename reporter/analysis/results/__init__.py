"""The frozen records that `results.json` serialises. Stored files must keep opening, so a new field needs a default."""
