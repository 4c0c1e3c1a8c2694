"""The review app and the command line. Nothing here is a public API."""
