"""Which engine made a fit."""

# Raise it with any change to what a fit gives for the same rows, settings and seed. Projects then
# drop their cached fits, which would otherwise be mixed with new ones. They keep their results.
ENGINE_VERSION = 4
