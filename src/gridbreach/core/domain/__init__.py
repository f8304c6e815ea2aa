"""The map, its geometry, and what one mover can do on it."""
