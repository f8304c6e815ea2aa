"""2206, 14442 and 1261 as a contestant would write them. Usage: breaking.py PROBLEM [MISTAKE]"""

import sys
from collections import deque

MOVES = [(0, 1), (1, 0), (0, -1), (-1, 0)]


def neighbours(rows, y, x, moves=MOVES):
    return [(y + dy, x + dx) for dy, dx in moves if 0 <= y + dy < len(rows) and 0 <= x + dx < len(rows[0])]


def cells_on_way(rows, breaks, mistake):
    goal = len(rows) - 1, len(rows[0]) - 1
    queue, seen = deque([(0, 0, 0, 1)]), {(0, 0, 0)}
    while queue:
        y, x, used, cells = queue.popleft()
        if (y, x) == goal and not (mistake == "start-is-goal-missed" and cells == 1):
            return cells
        for ny, nx in neighbours(rows, y, x, MOVES[:2] if mistake == "right-and-down-only" else MOVES):
            now_used = used + int(rows[ny][nx])
            state = ny, nx, 0 if mistake == "one-visited-flag" else now_used
            if now_used <= breaks and state not in seen:
                seen.add(state)
                queue.append((ny, nx, now_used, cells + 1))
    return -1


def fewest_walls(rows, mistake):
    queue, walls = deque([(0, 0)]), {(0, 0): 0}
    while queue:
        y, x = queue.popleft()
        for ny, nx in neighbours(rows, y, x, MOVES[:2] if mistake == "right-and-down-only" else MOVES):
            if (ny, nx) not in walls:
                walls[ny, nx] = walls[y, x] + int(rows[ny][nx])
                (queue.append if rows[ny][nx] == "1" else queue.appendleft)((ny, nx))
    return walls[len(rows) - 1, len(rows[0]) - 1]


def answers(text, problem, mistake=None):
    header, *rows = text.splitlines()
    if problem == "1261":
        return [fewest_walls(rows, mistake)]
    if mistake == "breaks-only-when-stuck" and (on_foot := cells_on_way(rows, 0, None)) > 0:
        return [on_foot]
    return [cells_on_way(rows, int(header.split()[2]) if problem == "14442" else 1, mistake)]


if __name__ == "__main__":
    print(*answers(sys.stdin.read(), *sys.argv[1:]), sep="\n")
