"""9328 as a contestant would write it. Usage: thief.py PROBLEM [MISTAKE]"""

import sys
from collections import deque


def documents(rows, keys, parked, mistake):
    height, width = len(rows), len(rows[0])
    queue, seen, taken = deque(), set(), 0

    def enter(y, x, from_outside=False):
        nonlocal taken
        glyph = rows[y][x]
        if (y, x) in seen or glyph == "*" or (from_outside and mistake == "only-dots-are-entrances" and glyph != "."):
            return
        seen.add((y, x))
        if glyph.isupper() and glyph.lower() not in keys:
            parked.setdefault(glyph.lower(), []).append((y, x))
            return
        queue.append((y, x))
        taken += glyph == "$"
        if glyph.islower() and not (from_outside and mistake == "edge-key-not-picked-up"):
            keys.add(glyph)
            if mistake != "door-never-retried":
                queue.extend(parked.pop(glyph, []))

    for y in range(height):
        for x in range(width):
            if y in (0, height - 1) or x in (0, width - 1):
                enter(y, x, from_outside=True)
    while queue:
        y, x = queue.popleft()
        for ny, nx in (y, x + 1), (y + 1, x), (y, x - 1), (y - 1, x):
            if 0 <= ny < height and 0 <= nx < width:
                enter(ny, nx)
    return taken


def answers(text, problem, mistake=None):
    words = iter(text.split())
    keys, parked = set(), {}
    for _ in range(int(next(words))):
        height, _width = int(next(words)), next(words)
        rows = [next(words) for _ in range(height)]
        if mistake != "keys-kept-between-cases":
            keys = set()
        if mistake != "doors-kept-between-cases":
            parked = {}
        keys.update(next(words))
        yield documents(rows, keys, parked, mistake)


if __name__ == "__main__":
    print(*answers(sys.stdin.read(), *sys.argv[1:]), sep="\n")
