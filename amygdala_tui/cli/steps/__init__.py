"""Commands about the steps of an agent: decide on them, see what they changed, take them back."""
