"""Where is it wrong? Scores by segment, and the weak spots that a search finds."""
