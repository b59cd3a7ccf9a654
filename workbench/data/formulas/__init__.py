"""From a formula as typed to the tree that `runtime.formulas` evaluates."""
