"""Internal. Small models trained in turn."""
