"""Chains through the catalogue, what they show, and its picture."""
