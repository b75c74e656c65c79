"""Telling a ruled form from a table, and reading it box by box.

by_type   knows a filled form by its values, which are set in a type of their own
by_grid   knows any other form by the shape of its grid
dense     knows a form of numbered lines or many choices, whose reading is checked more strictly
pairing   gives each label in one box its value
"""
