"""What each git subcommand does."""
