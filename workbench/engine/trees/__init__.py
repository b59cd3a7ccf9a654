"""Internal. The tree kernels, one module per stage.

Kernels that call each other share a file, or numba's cache goes stale.
"""
