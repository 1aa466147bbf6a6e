"""Typed rows become matrices: first by the encoder, then by the preprocessor that each kind of model needs."""
