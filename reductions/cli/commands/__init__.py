"""One module for each command, holding it as ``command``. It returns the exit status."""
