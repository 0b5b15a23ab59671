"""Hard instances with known answers, and their measured hardness."""
