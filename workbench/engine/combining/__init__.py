"""Internal. Different models, fitted apart and then combined."""
