"""Converting given files, with no daemon: what `convert` and the Python call run."""
