"""After reading: the lines become spans on a sheet, with what else the picture shows."""
