"""The nested-card designer."""
