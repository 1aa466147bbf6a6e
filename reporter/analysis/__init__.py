"""Every number and every judgement of the report."""
