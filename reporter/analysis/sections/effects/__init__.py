"""How much the target differs with each input, the others held equal: one least-squares fit to the training rows."""
