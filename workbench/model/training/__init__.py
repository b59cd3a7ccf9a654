"""Internal. From a design and a problem to a finished run."""
