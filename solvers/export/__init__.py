"""An instance's encoding in the formats of outside solvers, and their models read back."""
