"""Internal. The design, the block catalogue, runs, the project file and export."""
