"""Before reading: the picture is cleaned, set flat, and cleared of stamps and boxes to tick."""
