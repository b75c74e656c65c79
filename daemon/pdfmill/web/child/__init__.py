"""The work whose size a document decides. It runs in children, so it loads none of the server."""
