"""Tables that draw only the cells in view, so that a million rows cost no more than ten."""
