"""Finding further features within a fit: arithmetic on numbers, and groupings of rows."""
