"""The Combine tab."""
