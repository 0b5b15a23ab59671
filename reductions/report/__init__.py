"""A result says what to show, as blocks. The terminal and the web page each say how."""
