"""Living with what has been converted: doing it again, and erasing it."""
