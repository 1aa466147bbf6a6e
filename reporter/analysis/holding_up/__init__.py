"""Holds a saved model against rows that it never saw. `score` and each new report use the same comparison."""
