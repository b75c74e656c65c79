"""Scoring conversions against ground truth. `docs/benchmarks.md` describes a corpus."""
