"""Internal. Copies of one model, each on its own draw of rows."""
