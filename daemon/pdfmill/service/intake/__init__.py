"""Deciding that a file has arrived and is complete."""
