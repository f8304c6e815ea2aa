"""The rulebook: the one definition of a move, and the routes that are told by it."""
