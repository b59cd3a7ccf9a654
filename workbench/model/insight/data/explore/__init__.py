"""Each column of the open table, and how the target goes with it."""
