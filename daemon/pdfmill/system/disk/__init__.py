"""Files, folders and mounts, handled so that neither a crash nor another writer can do harm."""
