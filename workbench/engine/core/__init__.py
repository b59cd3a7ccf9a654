"""Internal. What every estimator shares: samples, members, folds, the pool and the scope."""
