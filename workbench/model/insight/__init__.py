"""Internal. What the panels and the report show of a run, worked out below Qt."""
