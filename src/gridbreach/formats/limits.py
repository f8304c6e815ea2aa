"""What every reader refuses before it allocates."""

from gridbreach.model.grid import MAX_CELLS

from .place import Place

MAX_FILE_BYTES = 2_000_000_000
MAX_NESTING = 100
OUT_OF_MEMORY = "there is not enough memory to read this level; split it up"
TOO_DEEP = f"this is nested past the limit of {MAX_NESTING} levels; flatten it"


def fits(width: int, height: int) -> bool:
    return width > 0 and height > 0 and width * height <= MAX_CELLS


def check_size(width: int, height: int, place: Place, what: str = "the map") -> None:
    if width < 1 or height < 1:
        raise place.error(f"{what} is {width} × {height}; it needs at least one cell")
    if not fits(width, height):
        raise place.error(f"{what} is {width} × {height}, and the limit is {MAX_CELLS:,} cells; split it up")
