"""How a new file stands to the training rows: what has drifted, and which rows were seen."""
