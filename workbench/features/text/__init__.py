"""Learning which words of a free text tell of the target."""
