"""Encodings written for outside solvers, and their models read back."""
