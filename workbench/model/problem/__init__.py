"""Internal. What is to be predicted from what."""
