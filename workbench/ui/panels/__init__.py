"""The tabs of the window's widest column, a folder each. `registry` lists them and their views.

`tabs` builds a view when it is first shown, and a tab's `page` has a button for each view. Inside
follows the block that is selected in the design, and offers only the views that apply to it.

A view is a `Panel`. It hands the run to a function of `model.insight`, and draws the result object
that comes back: it neither looks inside the run nor does arithmetic.
"""
