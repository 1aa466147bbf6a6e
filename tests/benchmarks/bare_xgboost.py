"""Reads a CSV file and cross-validates a default XGBoost, with no report. Prints the mean R²."""

import sys

import pandas as pd
from sklearn.model_selection import cross_validate
from xgboost import XGBRegressor

table = pd.read_csv(sys.argv[1])
y = table.pop("y")
table = table.astype(dict.fromkeys(table.select_dtypes(exclude="number"), "category"))
print(cross_validate(XGBRegressor(enable_categorical=True), table, y, cv=5)["test_score"].mean())
