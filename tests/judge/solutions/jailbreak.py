"""9376 as a contestant would write it. Usage: jailbreak.py PROBLEM [MISTAKE]"""

import sys
from collections import deque


def doors_from(rows, start):
    """Return the fewest doors on a way to each cell, its own included."""
    doors, queue = {start: 0}, deque([start])
    while queue:
        y, x = queue.popleft()
        for ny, nx in (y, x + 1), (y + 1, x), (y, x - 1), (y - 1, x):
            if 0 <= ny < len(rows) and 0 <= nx < len(rows[0]) and rows[ny][nx] != "*" and (ny, nx) not in doors:
                doors[ny, nx] = doors[y, x] + (rows[ny][nx] == "#")
                (queue.append if rows[ny][nx] == "#" else queue.appendleft)((ny, nx))
    return doors


def fewest_doors(rows, mistake):
    lid = "." * (len(rows[0]) + 2)
    rows = [lid, *(f".{row}." for row in rows), lid]
    prisoners = [(y, x) for y, row in enumerate(rows) for x, glyph in enumerate(row) if glyph == "$"]
    outside, one, other = (doors_from(rows, start) for start in [(0, 0), *prisoners])
    if mistake == "shared-doors-counted-twice":
        return one[0, 0] + other[0, 0]
    forks = [(y, x) for y, x in outside if rows[y][x] != "#" or mistake != "never-meet-in-a-door"]
    return min(outside[y, x] + one[y, x] + other[y, x] - 2 * (rows[y][x] == "#") for y, x in forks)


def answers(text, problem, mistake=None):
    words = iter(text.split())
    for _ in range(int(next(words))):
        height, _width = int(next(words)), next(words)
        yield fewest_doors([next(words) for _ in range(height)], mistake)


if __name__ == "__main__":
    print(*answers(sys.stdin.read(), *sys.argv[1:]), sep="\n")
