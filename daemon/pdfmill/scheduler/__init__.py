"""From a queued document to its converted pages: plan chunks, run them in order, retry."""
