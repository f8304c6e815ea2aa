"""What the problems share in which a letter is a lasting key and its capital a door."""

from gridbreach.model.tiles import Door, Key, Tile


def lock_legend(letters: str) -> dict[str, Tile]:
    return {**{name: Key(name) for name in letters}, **{name.upper(): Door(name) for name in letters}}
