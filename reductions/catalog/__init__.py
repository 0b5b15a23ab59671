"""What a reduction is, the built-in ones, and how one is found by its name."""
