"""Long-lived child processes: the only place where PDF bytes are parsed."""
