"""Solve both sides of a reduction and check its maps: on one instance, or in a search."""
