"""The built-in reductions, one to a file."""
