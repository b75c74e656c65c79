"""Workbooks. A sheet is a page: its name as a heading, then its cells as they are shown."""
