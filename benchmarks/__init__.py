"""Measurements of speed, size and endurance. `docs/benchmarks.md` has the figures."""
