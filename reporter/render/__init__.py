"""Words, charts, HTML and PDF, from the results alone. It computes no statistic and makes no judgement."""
