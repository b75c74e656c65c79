"""Reading a PDF's structure. All but `envelope` and `sample` run in child processes only."""
