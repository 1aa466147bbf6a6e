"""A fitted model as data: JSON, arrays and XGBoost's own format. Loading one runs nothing that the file holds."""
