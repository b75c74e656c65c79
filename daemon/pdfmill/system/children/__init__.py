"""Long-lived, confined child processes: the only place where PDF bytes are parsed."""
