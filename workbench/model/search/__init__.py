"""Internal. Trying many designs against the clock."""
