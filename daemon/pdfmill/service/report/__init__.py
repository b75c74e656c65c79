"""Telling people and programs what is going on."""
