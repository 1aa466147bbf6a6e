"""The learners for classes. Each answers with a score for each class, on the log-odds scale."""
