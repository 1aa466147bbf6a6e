"""Stage 2: the decisions, as stated in a study file or inferred from the table."""
