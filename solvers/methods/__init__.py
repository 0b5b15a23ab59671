"""Exact methods that several problems share."""
