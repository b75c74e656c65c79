"""Pure functions from pages to a document."""
