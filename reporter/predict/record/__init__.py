"""What is kept with a model so that it can be held to account later, without its table."""
