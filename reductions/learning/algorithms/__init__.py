"""Learning algorithms: those that take polynomial time, and exact sample-error minimisation."""
