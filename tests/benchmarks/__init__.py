"""Speed and memory as ratios to a baseline that runs in turn with the product. Run with `make benchmark`."""
