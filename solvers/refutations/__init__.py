"""Evidence for "no". Only `trusted` has to be right: it checks whatever the rest finds."""
