"""The fitted model in use: reading new rows, their estimates and ranges, and flags for the unfamiliar ones."""
