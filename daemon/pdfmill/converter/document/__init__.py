"""From pages to one document: margins, joins, notes, heading levels and checks of engines."""
