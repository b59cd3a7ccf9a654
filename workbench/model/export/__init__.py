"""Internal. A trained model as a file that needs only numpy and pandas."""
