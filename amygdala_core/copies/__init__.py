"""One store of content, from which losses are restored."""
