"""Telling a ruled form from a table, and reading it box by box. `propose/ruled.py` calls these.

by_type   knows a filled form by its values, which are set in a type of their own
by_grid   knows any other form by the shape of its grid
pairing   gives each label in one box its value
"""
