"""Boxes to tick, which become the words `[x]` and `[ ]`. Each file reads one kind."""
