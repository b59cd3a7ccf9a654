"""Evaluating a formula's tree by whole columns. `data.formulas` makes the tree from typed text."""
