"""Files, locks, child processes, threads and HTTP."""
