"""What a reader sees of a page's facts, as upright pages."""
