"""The candidate models, their search on the folds, and the choice among them."""
