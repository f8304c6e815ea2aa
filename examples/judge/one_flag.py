"""A wrong solution to Baekjoon 2206, for `gridbreach stress` to catch: it has one visited flag per cell."""

from collections import deque

height, width = map(int, input().split())
rows = [input() for _ in range(height)]

frontier, visited, answer = deque([(0, 0, 0, 1)]), {(0, 0)}, -1
while frontier:
    y, x, broken, cells = frontier.popleft()
    if (y, x) == (height - 1, width - 1):
        answer = cells
        break
    for row, column in (y, x + 1), (y + 1, x), (y, x - 1), (y - 1, x):
        if 0 <= row < height and 0 <= column < width and (row, column) not in visited:
            now_broken = broken + int(rows[row][column])
            if now_broken <= 1:
                visited.add((row, column))
                frontier.append((row, column, now_broken, cells + 1))
print(answer)
