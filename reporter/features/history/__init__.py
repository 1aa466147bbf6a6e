"""What the past of a series says about a later row, as of that row's cut-off."""
