"""Dialogs, and the steps of each file task that they belong to."""
