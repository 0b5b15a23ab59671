"""Instances made to order: all small ones, random ones, simpler ones and hard ones."""
