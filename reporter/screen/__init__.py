"""Looks, in the training rows, for columns that give the target away."""
