"""14497 as a contestant would write it. Usage: jumper.py PROBLEM [MISTAKE]"""

import sys
from collections import deque


def answers(text, problem, mistake=None):
    _, places, *rows = text.splitlines()
    y, x, to_y, to_x = (int(word) - 1 for word in places.split())
    if mistake == "row-and-column-swapped":
        y, x, to_y, to_x = x, y, to_x, to_y
    queue, jumps = deque([(y, x)]), {(y, x): 0}
    while queue:
        y, x = queue.popleft()
        for ny, nx in (y, x + 1), (y + 1, x), (y, x - 1), (y - 1, x):
            if 0 <= ny < len(rows) and 0 <= nx < len(rows[0]) and (ny, nx) not in jumps:
                stops_wave = rows[ny][nx] != "0" or mistake == "steps-counted-as-jumps"
                jumps[ny, nx] = jumps[y, x] + stops_wave
                (queue.append if stops_wave else queue.appendleft)((ny, nx))
    return [jumps.get((to_y, to_x), -1)]


if __name__ == "__main__":
    print(*answers(sys.stdin.read(), *sys.argv[1:]), sep="\n")
