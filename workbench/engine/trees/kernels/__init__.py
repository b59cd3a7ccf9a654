"""Internal. The compiled loops that bin, grow and walk trees."""
