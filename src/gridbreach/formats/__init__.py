"""Readers of level files and legends. Each returns a Grid, and none searches."""
