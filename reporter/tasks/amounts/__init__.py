"""The task of predicting an amount."""
