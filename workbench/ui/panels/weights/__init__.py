"""The Sample weights tab."""
