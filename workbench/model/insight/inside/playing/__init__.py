"""Playing an ensemble one step at a time: a bagging's bags, and a booster's rounds."""
