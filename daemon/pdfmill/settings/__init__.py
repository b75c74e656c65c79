"""One typed settings object, and where its values come from."""

from pdfmill.settings.fields import Settings

__all__ = ["Settings"]
