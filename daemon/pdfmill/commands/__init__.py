"""What each command does, apart from its parsing and printing."""
