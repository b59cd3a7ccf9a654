"""Internal. The tree of blocks, their catalogue, its JSON and its checks."""
