"""The parts that the list of steps and their editors are made of."""
