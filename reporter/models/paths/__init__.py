"""One file per learner. A path is one fit that answers for many settings."""
