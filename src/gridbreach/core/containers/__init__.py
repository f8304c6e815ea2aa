"""Vectors, queues and hash tables that work without the GIL."""
