"""Each agent's payloads, answers and installer."""
