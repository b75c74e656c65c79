"""Finding a page's tables: by its tags, by drawn grids, and by the alignment of text."""
