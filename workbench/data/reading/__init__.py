"""Internal. From a file or a paste to a table. `tables` is the way in."""
