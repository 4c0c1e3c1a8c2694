"""Reaches a person who is away from the desk, and takes their answers. Trouble here changes no verdict."""
