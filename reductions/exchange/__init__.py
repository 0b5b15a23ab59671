"""Targets and encodings written for outside programs, and their models read back."""
