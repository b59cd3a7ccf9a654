"""The editors of steps: one dialog, and a form for each kind."""
