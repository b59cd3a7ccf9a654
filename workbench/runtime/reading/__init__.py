"""Internal. How typed cells and CSV files are read, in the product and in an export alike."""
