"""Scenes as PNG and GIF. Only this package imports Pillow."""
