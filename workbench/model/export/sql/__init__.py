"""Internal. A trained model as one SELECT."""
