"""Texts of a word processor. The whole text is one page, since only such a program knows more."""
