"""What depends on the kind of target: its encoding, the metrics, the simple rule and the shape of a prediction."""
