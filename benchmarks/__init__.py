"""Measurements of speed, size and endurance. `docs/benchmarks.md` has the method and the figures."""
