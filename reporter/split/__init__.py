"""The test rows and the folds, and the series or entities that decide them. The target plays no part."""
