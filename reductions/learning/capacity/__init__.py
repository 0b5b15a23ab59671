"""How much a class of functions can express, and how many examples it takes to learn."""
