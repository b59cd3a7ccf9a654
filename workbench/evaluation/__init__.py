"""Internal. Splits, the plan of fits, the prediction cache, metrics and comparisons."""
