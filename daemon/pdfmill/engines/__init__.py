"""Engines turn pages of a PDF into typed blocks."""
