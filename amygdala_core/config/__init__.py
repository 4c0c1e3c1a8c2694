"""Settings, paths and redaction."""
