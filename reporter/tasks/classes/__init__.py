"""The task of predicting a class. A prediction is a score for each class, whose softmax is their chances."""
