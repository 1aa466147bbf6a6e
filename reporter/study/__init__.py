"""The decisions about the target and each column, as stated in a study file or inferred from the table."""
