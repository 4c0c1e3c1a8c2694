"""All reading of what people and agents wrote."""
