"""The views that play an ensemble one step at a time."""
