"""`pdfmill mcp`: the tools, and the server that offers them."""
