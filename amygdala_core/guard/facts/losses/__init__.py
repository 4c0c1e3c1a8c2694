"""What is lost of the work of others: by a rewrite that is about to run, or by a step that has run."""
