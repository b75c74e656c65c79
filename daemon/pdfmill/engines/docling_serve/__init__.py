"""The client of docling-serve's asynchronous API.

From the top down: `engine` decides whose fault a failure is, `tasks` follows a task to its end,
`api` knows the routes, and `transport` makes each call. `options`, `cutter` and `upload` make
what goes in, and `results` reads what comes out.
"""

from pdfmill.engines.docling_serve.engine import DoclingServe

__all__ = ["DoclingServe"]
