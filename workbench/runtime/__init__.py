"""Internal. Prediction on numpy and pandas alone.

Exports carry `predictor` and all that it imports, joined into one text. So these modules run on
Python 3.9, import each other only as `from .module import name`, and never repeat a top-level name.
That text is no real module, in which `dataclasses` could look up a `ClassVar`: declare those on a
plain base class.
"""
