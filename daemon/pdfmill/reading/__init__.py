"""From a file's page to its blocks. Runs in child processes."""
