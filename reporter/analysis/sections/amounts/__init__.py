"""The sections that speak of amounts: of errors that are too high or too low, of totals, ranges and logs."""
