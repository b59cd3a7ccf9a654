"""Internal. Reading and writing files, and the types and roles of their columns."""
