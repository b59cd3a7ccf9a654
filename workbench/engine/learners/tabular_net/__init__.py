"""A network that learns an embedding for each column, trained by compiled kernels."""
