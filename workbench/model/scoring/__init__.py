"""Internal. Applying a trained model to a new file."""
