"""Internal. Learning each column's encoder. `runtime` applies what is learned here."""
