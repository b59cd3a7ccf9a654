"""Ranges for predicted numbers, learned from held-out errors."""
