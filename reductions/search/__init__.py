"""One engine that plans cases for a property, runs them, and shrinks what fails."""
