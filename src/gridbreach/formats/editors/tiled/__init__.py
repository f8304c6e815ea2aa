"""Tiled's maps, in XML and in JSON."""
