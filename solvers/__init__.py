"""How one instance is decided."""
