"""What is known about an event. Facts only read, and each is worked out when first asked for."""
