"""Internal. Our own trees, one module per stage: binning, growing, joining and walking."""
