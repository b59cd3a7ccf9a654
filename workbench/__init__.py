"""Ensemble Workbench. The public Python surface is `workbench.engine.__all__`; all else is internal."""

__version__ = "1.0.0"
