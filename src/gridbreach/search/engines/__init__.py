"""Choosing the engine for a question, and putting the question in its terms."""
