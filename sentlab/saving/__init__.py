"""Model files and checkpoints. They hold numbers and text, and never code."""
