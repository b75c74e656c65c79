"""The routes. Their signatures and docstrings are the OpenAPI description."""
