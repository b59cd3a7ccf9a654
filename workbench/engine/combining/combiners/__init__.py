"""Internal. The ways to combine answers, which the estimators and the plan of fits both drive."""
