"""The sections that speak of classes: of chances, thresholds, false alarms and misses."""
