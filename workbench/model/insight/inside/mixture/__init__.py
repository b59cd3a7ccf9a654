"""Which expert a mixture's gate trusts where."""
