"""Saved evidence, and its audit."""
