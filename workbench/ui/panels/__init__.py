"""The tabs under the designer, a folder each. `registry` lists them and their views.

A view is a `Panel`. It hands the run to a function of `model.insight`, and draws the result object
that comes back: it neither looks inside the run nor does arithmetic.
"""
