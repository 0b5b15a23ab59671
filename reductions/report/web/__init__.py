"""Results as web pages and pictures. All are element trees, so text is always escaped."""
