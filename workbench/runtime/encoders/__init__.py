"""Internal. One encoder per type of column: how its cells are read, and its features."""
