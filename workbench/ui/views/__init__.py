"""Plots and tables, which any panel or dialog may use."""
