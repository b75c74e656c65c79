"""From a file to its document. Nothing here knows of queues, folders or the network."""
