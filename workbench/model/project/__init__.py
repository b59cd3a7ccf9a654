"""Internal. The document, its history of runs, and the file that holds them."""
