"""The statements of the two papers, each misprint beside its corrected form."""
