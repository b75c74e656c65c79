"""A document as Markdown, plain text and passages."""
