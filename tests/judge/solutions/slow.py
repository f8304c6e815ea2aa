"""2206, 9328 and 14497 with the usual slow ideas, each of which still gives the right answer.

They call `tick` for each step of work, so that a test can time them by a clock of its own.
"""

from collections import deque

IDEAS = [
    ("2206", "search-for-each-wall"),
    ("2206", "marks-on-leaving"),
    ("2206", "list-as-queue"),
    ("9328", "restart-after-new-key"),
    ("9328", "search-from-each-way-in"),
    ("9328", "marks-on-leaving"),
    ("14497", "restart-after-each-wave"),
    ("14497", "marks-on-leaving"),
]


def search(starts, following, idea, tick):
    """Return the distance of each state that can be reached."""
    queue, distance = deque((start, 0) for start in starts), dict.fromkeys(starts, 0)
    while queue:
        # Closing the gap in a list moves all of it, though much faster than a step of the search.
        tick(1 + len(queue) / 100 if idea == "list-as-queue" else 1)
        state, steps = queue.popleft()
        distance.setdefault(state, steps)
        for other in following(state):
            if other not in distance:
                queue.append((other, steps + 1))
                if idea != "marks-on-leaving":
                    distance[other] = steps + 1
    return distance


def around(cell, cells):
    y, x = cell
    return [other for other in ((y, x + 1), (y + 1, x), (y, x - 1), (y - 1, x)) if other in cells]


def shortest_way(cells, _keys, idea, tick):
    def following(state):
        moves = [(other, state[1] + (cells[other] == "1" and other != gap)) for other in around(state[0], cells)]
        return [move for move in moves if move[1] <= 1]

    each_wall, goal, lengths = idea == "search-for-each-wall", max(cells), []
    for gap in [None, *(cell for cell in cells if each_wall and cells[cell] == "1")]:  # noqa: B007 (`following` reads it)
        distance = search([((0, 0), int(each_wall))], following, idea, tick)
        lengths += [distance[goal, used] + 1 for used in (0, 1) if (goal, used) in distance]
    return min(lengths, default=-1)


def documents(cells, keys, idea, tick):
    keys, parked = set(keys), {}
    restarts = idea in ("restart-after-new-key", "search-from-each-way-in")

    def enter(among):
        for cell in among:
            if cells[cell].isupper() and cells[cell].lower() not in keys:
                parked.setdefault(cells[cell].lower(), []).append(cell)
            elif cells[cell] != "*":
                yield cell

    def following(cell):
        if cells[cell].islower() and not restarts:
            keys.add(cells[cell])
            yield from parked.pop(cells[cell], [])
        yield from enter(around(cell, cells))

    while True:
        ways_in = list(enter(cell for cell in cells if len(around(cell, cells)) < 4))
        groups = [[cell] for cell in ways_in] if idea == "search-from-each-way-in" else [ways_in]
        reached = [cells[cell] for cell in {cell for group in groups for cell in search(group, following, idea, tick)}]
        if set(filter(str.islower, reached)) <= keys:
            return reached.count("$")
        keys.update(filter(str.islower, reached))


def jumps(cells, _keys, idea, tick):
    (start,), (target,) = ([cell for cell in cells if cells[cell] == glyph] for glyph in "*#")
    front, passed, count = [start], set(), 0

    def following(cell):
        return [other for other in around(cell, cells) if other not in passed] if cells[cell] in "0*" else []

    while cells[target] == "#":
        reached = search(front, following, idea, tick)
        if idea != "restart-after-each-wave":
            front = [cell for cell in reached if cells[cell] == "1"]
            passed.update(reached)
        cells.update(dict.fromkeys(reached, "0"))
        count += 1
    return count


def answer(problem, case, idea, tick):
    cells = {(y, x): glyph for y, row in enumerate(case.rows) for x, glyph in enumerate(row)}
    return {"2206": shortest_way, "9328": documents, "14497": jumps}[problem](cells, case.keys, idea, tick)
