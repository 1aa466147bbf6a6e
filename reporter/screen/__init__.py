"""Stage 4: looks, in the training rows, for columns that give the target away."""
