"""Commands about the rules and the judges."""
