"""Scenes as lines of characters, with the colours that a terminal may add."""
