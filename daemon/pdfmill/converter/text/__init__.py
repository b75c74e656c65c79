"""One definition each of a number, a hyphen, a sentence's end and a script."""
