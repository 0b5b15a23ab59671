"""What a problem is. Nothing here imports a solver."""
