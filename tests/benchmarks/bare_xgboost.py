"""Reads a CSV file and cross-validates a default XGBoost, with no report. Prints the mean R², or the log loss."""

import sys

import pandas as pd
from sklearn.model_selection import cross_validate
from xgboost import XGBClassifier, XGBRegressor

table = pd.read_csv(sys.argv[1])
y = table.pop("y")
table = table.astype(dict.fromkeys(table.select_dtypes(exclude="number"), "category"))
if pd.api.types.is_numeric_dtype(y):
    print(cross_validate(XGBRegressor(enable_categorical=True), table, y, cv=5)["test_score"].mean())
else:
    done = cross_validate(XGBClassifier(enable_categorical=True), table, y.factorize()[0], cv=5, scoring="neg_log_loss")
    print(-done["test_score"].mean())
