"""How a claim is checked: on one instance, by search, and for all instances of a size."""
