"""What every other part speaks of: tiles, grids, movers, routes and errors."""
