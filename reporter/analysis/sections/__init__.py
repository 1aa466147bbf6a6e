"""The numbers of each section of the report."""
