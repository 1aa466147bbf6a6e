"""Every judgement behind the report's sentences, made from the results alone. Templates only put it into words."""
