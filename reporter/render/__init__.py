"""Stage 7: words, charts, HTML and PDF. It computes no statistic."""
