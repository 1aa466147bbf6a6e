"""The numbers that only a series has."""
