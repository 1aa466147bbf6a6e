"""mljar-supervised's Explain mode with its report. Runs in the peers' own environment."""

import sys

import pandas as pd
from supervised.automl import AutoML

table = pd.read_csv(sys.argv[1])
y = table.pop(sys.argv[2])
AutoML(mode="Explain", results_path=sys.argv[3]).fit(table, y).report()
