"""Exact Shapley values of summed trees."""
