"""The shell, and the bars and panes around the panels."""
