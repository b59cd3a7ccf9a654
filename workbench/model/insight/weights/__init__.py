"""Which rows does AdaBoost weigh, and why?

Rows are counted in three ways. A table row is a line of the user's table. A dataset row is one of
those that are trained on. A history's rows are those that one AdaBoost was given: inside a bag they
are a draw from the dataset's, with repeats. Results here are by dataset row.
"""
