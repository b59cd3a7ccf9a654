"""Ensemble Workbench. Only what `workbench.engine.__all__` names is public."""

__version__ = "1.0.0"
