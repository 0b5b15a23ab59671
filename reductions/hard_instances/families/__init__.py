"""Families of instances whose answer is known, and which solvers find hard."""
