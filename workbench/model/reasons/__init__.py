"""Each row's prediction, shared out among the user's columns as Shapley values."""
