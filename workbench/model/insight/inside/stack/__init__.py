"""What a stack's final model made of its members."""
