"""Scoring conversions against ground truth. `docs/quality.md` describes a corpus."""
