"""What the proposers of tables share: finding columns, rows and heads, and judging a grid."""
