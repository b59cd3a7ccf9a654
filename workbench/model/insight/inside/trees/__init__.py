"""Any one tree of a block, in the user's words."""
