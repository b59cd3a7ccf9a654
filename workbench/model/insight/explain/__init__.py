"""What drives it, overall and for one row? Answered by models that had not seen the rows."""
