"""Decks. A slide is a page: its title, its shapes as they are read, and its notes."""
