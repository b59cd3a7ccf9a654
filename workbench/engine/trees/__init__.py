"""Internal. The tree kernels, one module per stage. Kernels that call each other share a file, or the cache goes stale."""
