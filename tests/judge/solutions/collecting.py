"""1194, 4991 and aoc2019-18 as a contestant would write them. Usage: collecting.py PROBLEM [MISTAKE]"""

import sys
from collections import deque


def moves(rows, start, wall, item_at, is_done, mistake):
    """Search breadth first over (cell, items held)."""
    cells = {(y, x): glyph for y, row in enumerate(rows) for x, glyph in enumerate(row) if glyph != wall}
    first = next(cell for cell, glyph in cells.items() if glyph == start)
    queue, seen = deque([(first, frozenset(), 0)]), set()
    while queue:
        (y, x), held, count = queue.popleft()
        if is_done(cells[y, x], held):
            return count
        for cell in (y, x + 1), (y + 1, x), (y, x - 1), (y - 1, x):
            glyph = cells.get(cell)
            if glyph and not (glyph.isupper() and glyph.lower() not in held and mistake != "doors-ignored"):
                item = item_at(cell, glyph)
                now_held = held | {item} if item else held
                state = cell, len(now_held) if mistake == "keys-counted" else now_held
                if state not in seen:
                    seen.add(state)
                    queue.append((cell, now_held, count + 1))
    return -1


def key_at(cell, glyph):
    return glyph.islower() and glyph


def clean(rows, mistake):
    dirt = "".join(rows).count("*")
    return moves(rows, "o", "x", lambda cell, glyph: glyph == "*" and cell, lambda _, held: len(held) == dirt, mistake)


def answers(text, problem, mistake=None):
    lines = text.splitlines()
    if problem == "1194":
        yield moves(lines[1:], "0", "#", key_at, lambda glyph, _: glyph == "1", mistake)
    elif problem == "4991":
        while height := int(lines[0].split()[1]):
            yield clean(lines[1 : 1 + height], mistake)
            lines = lines[1 + height :]
    else:
        keys = set(filter(str.islower, text))
        yield moves(lines, "@", "#", key_at, lambda _, held: held == keys, mistake)


if __name__ == "__main__":
    print(*answers(sys.stdin.read(), *sys.argv[1:]), sep="\n")
