"""The steps as their list and their editors show them."""
