"""The two things that can be predicted."""

CLASSES = "classification"
NUMBERS = "regression"
