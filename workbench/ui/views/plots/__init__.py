"""Plots. Importing one loads pyqtgraph, which start-up does without."""
