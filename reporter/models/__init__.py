"""Stage 5: preprocessing, candidate models, metrics, and the choice among them."""
