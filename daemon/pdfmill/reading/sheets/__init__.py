"""Parting a sheet into upright pages, and leaving out what is printed over or beside them."""
