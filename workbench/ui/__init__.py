"""Internal. The window. Its parts draw state and send intents to the controller."""
