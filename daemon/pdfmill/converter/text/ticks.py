"""How a box to tick is written, whether it was drawn, typed, scanned or a form's field."""

TICK_BOXES = TICKED, UNTICKED = "[x]", "[ ]"
TICK_MARKS = "✓✔✗✘×✕✖xX√•●"
"""The characters that people type into a box."""
