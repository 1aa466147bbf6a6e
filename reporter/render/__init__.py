"""Words, charts, HTML and PDF. It computes no statistic."""
