"""Loading and running users' code, within limits on time and memory."""
