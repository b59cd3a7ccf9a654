"""Internal. The command line: the same jobs as the window, without a display."""
