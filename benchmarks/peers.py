"""Each peer at its best settings. A function here does the set-up, and returns the call that is timed.

Routes come back as one row per cell, and fields as arrays indexed [y, x]. Where the best settings depend on
the map, a peer runs once with each, and a comma parts them from its name.
"""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import Any

import dijkstra3d_rs
import nano_astar
import numpy as np
import pyastar2d
import tcod.path
from numpy.typing import NDArray
from scipy.sparse import block_diag, csr_matrix
from scipy.sparse.csgraph import breadth_first_order, dijkstra

from .maps import Mask, Point, corners

# A floor, x and y.
Spot = tuple[int, int, int]
Router = Callable[[Point, Point], Any]
Fielder = Callable[[Point], Any]

HAS_SEMITA = find_spec("semita") is not None
# dijkstra3d-rs has no walls in its integer volumes, so there a wall is a cell that costs this much.
DEAR_WALL = np.iinfo(np.uint16).max
STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))


def layered_graph(costs: NDArray[Any], breaks: int = 0) -> csr_matrix:
    """Return the graph of (breaks used, y, x), where a cost of 0 is a wall."""
    height, width = costs.shape
    nodes = np.arange((breaks + 1) * costs.size, dtype=np.int32).reshape(breaks + 1, height, width)
    is_node = np.ones(nodes.shape, np.bool_)
    is_node[0] = costs > 0
    entered = np.where(costs > 0, nodes, nodes + costs.size)
    entered[entered >= nodes.size] = -1
    framed = np.pad(entered, ((0, 0), (1, 1), (1, 1)), constant_values=-1)
    ends = np.stack([framed[:, 1 + dy : 1 + dy + height, 1 + dx : 1 + dx + width] for dy, dx in STEPS], -1)
    is_edge = (ends >= 0) & is_node[..., None]
    starts = np.concatenate([[0], np.cumsum(is_edge.sum(-1).ravel())]).astype(np.int32)
    weights = np.maximum(costs, 1).ravel()[ends[is_edge] % costs.size].astype(np.float64)
    return csr_matrix((weights, ends[is_edge], starts), shape=(nodes.size, nodes.size))


def scipy_router(mask: Mask, breaks: int) -> Router:
    graph, width = layered_graph(mask, breaks), mask.shape[1]

    def solve(start: Point, goal: Point) -> list[int]:
        order, before = breadth_first_order(graph, start[1] * width + start[0])
        node = goal[1] * width + goal[0]
        if breaks:
            arrivals = [end for end in range(node, graph.shape[0], mask.size) if before[end] >= 0 or end == order[0]]
            is_arrival = np.zeros(graph.shape[0], np.bool_)
            is_arrival[arrivals] = True
            node = arrivals[0] if len(arrivals) == 1 else order[is_arrival[order].argmax()]
        path, parents = [], memoryview(before)
        while node >= 0:
            path.append(node)
            node = parents[node]
        return path

    return solve


def tcod_router(mask: Mask, breaks: int) -> Router:
    floor = mask.astype(np.int8)
    if breaks:
        graph: Any = tcod.path.CustomGraph((breaks + 1, *mask.shape))
        floors, walls = (np.ascontiguousarray(np.broadcast_to(cost, graph.shape)) for cost in (floor, 1 - floor))
        for dy, dx in STEPS:
            graph.add_edge((0, dy, dx), 1, cost=floors)
            graph.add_edge((-1, dy, dx), 1, cost=walls)
    else:
        graph = tcod.path.SimpleGraph(cost=floor, cardinal=1, diagonal=0)
    graph.set_heuristic(cardinal=1, diagonal=2)
    finder = tcod.path.Pathfinder(graph)

    def solve(start: Point, goal: Point) -> Any:
        finder.clear()
        # The layer is the number of breaks still to be made, so the route may start in any and ends in layer 0.
        for layer in range(breaks + 1):
            finder.add_root((layer, *start[::-1]) if breaks else start[::-1])
        return finder.path_to((0, *goal[::-1]) if breaks else goal[::-1])

    return solve


def floor_routers(floors: Mask, stairs: list[tuple[int, Point]]) -> dict[str, Callable[[Spot, Spot], Any]]:
    """`floors` is indexed [floor, y, x]. Each of `stairs` joins a cell to the same one on the next floor."""
    _, height, width = floors.shape
    plans = block_diag([layered_graph(floor) for floor in floors], format="csr")
    feet = np.array([(floor * height + y) * width + x for floor, (x, y) in stairs])
    ups = csr_matrix((np.ones(len(feet)), (feet, feet + height * width)), shape=plans.shape)
    graph = csr_matrix(plans + ups + ups.T)

    def by_scipy(start: Spot, goal: Spot) -> list[int]:
        _, before = breadth_first_order(graph, (start[0] * height + start[2]) * width + start[1])
        path, parents, node = [], memoryview(before), (goal[0] * height + goal[2]) * width + goal[1]
        while node >= 0:
            path.append(node)
            node = parents[node]
        return path

    custom, cost = tcod.path.CustomGraph(floors.shape), floors.astype(np.int8)
    for dy, dx in STEPS:
        custom.add_edge((0, dy, dx), 1, cost=cost)
    below, above = np.zeros_like(cost), np.zeros_like(cost)
    for floor, (x, y) in stairs:
        below[floor, y, x] = above[floor + 1, y, x] = 1
    custom.add_edge((1, 0, 0), 1, cost=cost, condition=below)
    custom.add_edge((-1, 0, 0), 1, cost=cost, condition=above)
    custom.set_heuristic(cardinal=1, diagonal=2, z=1)
    finder = tcod.path.Pathfinder(custom)

    def by_tcod(start: Spot, goal: Spot) -> Any:
        finder.clear()
        finder.add_root((start[0], start[2], start[1]))
        return finder.path_to((goal[0], goal[2], goal[1]))

    return {"scipy": by_scipy, "tcod": by_tcod}


def dijkstra3d_volumes(costs: NDArray[np.uint8]) -> dict[str, NDArray[Any]]:
    """Return the volumes worth trying. Each is in C order, and unsigned if it can be: either is 3 times as fast."""
    if costs.all():
        return {"dijkstra3d-rs, uint8": costs[None]}
    floats = np.where(costs, costs, np.inf).astype(np.float32)[None]
    x, y = corners(costs > 0)[0]
    distances = dijkstra3d_rs.distance_field(floats, (0, y, x), connectivity=6)
    if 2 * distances[np.isfinite(distances)].max() >= DEAR_WALL:
        return {"dijkstra3d-rs, float32": floats}
    return {"dijkstra3d-rs, float32": floats, "dijkstra3d-rs, uint16": np.minimum(floats, DEAR_WALL).astype(np.uint16)}


def dijkstra3d_routers(costs: NDArray[np.uint8]) -> dict[str, Router]:
    def solve(volume: NDArray[Any], start: Point, goal: Point) -> Any:
        ends = (0, *start[::-1]), (0, *goal[::-1])
        return dijkstra3d_rs.dijkstra(volume, *ends, connectivity=6, bidirectional=True)[:, 1:].astype(np.int32)

    return {name: partial(solve, volume) for name, volume in dijkstra3d_volumes(costs).items()}


def routers(mask: Mask, breaks: int = 0) -> dict[str, Router]:
    peers = {"scipy": scipy_router(mask, breaks), "tcod": tcod_router(mask, breaks)}
    if not breaks:
        blocked, weights = (~mask).astype(np.uint8), np.where(mask, 1, np.inf).astype(np.float32)
        peers["nano-astar"] = lambda start, goal: nano_astar.astar(
            blocked, start[::-1], goal[::-1], "manhattan", False
        )[0]
        peers["pyastar2d"] = lambda start, goal: pyastar2d.astar_path(weights, start[::-1], goal[::-1])
        peers |= dijkstra3d_routers(mask.astype(np.uint8))
    return peers


def diagonal_routers(mask: Mask) -> dict[str, Router]:
    """These return a route's cost; each builds the path as well."""
    blocked = (~mask).astype(np.uint8)
    peers: dict[str, Router] = {"nano-astar": lambda start, goal: nano_astar.astar(blocked, start[::-1], goal[::-1])[1]}
    if HAS_SEMITA:
        import semita

        def solve(start: Point, goal: Point) -> float:
            path = semita.cheapest_path(mask, start[::-1], goal[::-1])
            return float(path.cost) if len(path.tiles) else 0

        peers["semita"] = solve
    return peers


def terrain_routers(costs: NDArray[np.uint8], diagonal: bool) -> dict[str, Router]:
    """These return paths of (y, x). A diagonal costs 1.5 and may pass between two walls, as it does in tcod."""
    graph = tcod.path.SimpleGraph(cost=costs, cardinal=2, diagonal=3 * diagonal)
    graph.set_heuristic(cardinal=2, diagonal=3 if diagonal else 4)
    finder, weights = tcod.path.Pathfinder(graph), np.where(costs, costs, np.inf).astype(np.float32)

    def by_tcod(start: Point, goal: Point) -> Any:
        finder.clear()
        finder.add_root(start[::-1])
        return finder.path_to(goal[::-1])

    # tcod's older class is the faster on uneven ground, though now and then its route is a little too dear.
    older = tcod.path.AStar(costs, 1.5 * diagonal)
    peers: dict[str, Router] = {
        "tcod, Pathfinder": by_tcod,
        "tcod, AStar": lambda start, goal: [start[::-1], *older.get_path(*start[::-1], *goal[::-1])],
    }
    if not diagonal:
        peers["pyastar2d"] = lambda start, goal: pyastar2d.astar_path(weights, start[::-1], goal[::-1])
        peers |= dijkstra3d_routers(costs)
    return peers


def tcod_fielder(costs: NDArray[np.uint8], cardinal: int, diagonal: int) -> Fielder:
    def solve(origin: Point) -> Any:
        distance = tcod.path.maxarray(costs.shape)
        distance[origin[::-1]] = 0
        return tcod.path.dijkstra2d(distance, costs, cardinal, diagonal, out=distance)

    return solve


def dijkstra3d_fielder(weights: NDArray[Any]) -> Fielder:
    volume = np.ascontiguousarray(weights).reshape(1, *weights.shape[-2:])
    return lambda origin: dijkstra3d_rs.distance_field(volume, (0, *origin[::-1]), connectivity=6)[0]


def fielders(costs: NDArray[np.uint8]) -> dict[str, Fielder]:
    """These return the cost of going from the origin to each cell. A cost of 0 is a wall."""
    graph, width = layered_graph(costs), costs.shape[1]

    def by_scipy_search(origin: Point) -> Any:
        return dijkstra(graph, indices=origin[1] * width + origin[0]).reshape(costs.shape)

    def by_scipy_order(origin: Point) -> Any:
        # In breadth-first order the parents' places never fall, so each level ends where its children begin.
        order, before = breadth_first_order(graph, origin[1] * width + origin[0])
        place = np.empty(costs.size, np.int32)
        place[order] = np.arange(len(order), dtype=np.int32)
        children = memoryview(1 + np.cumsum(np.bincount(place[before[order[1:]]], minlength=len(order))))
        ends = [0, 1]
        while ends[-1] < len(order):
            ends.append(children[ends[-1] - 1])
        distance = np.full(costs.size, np.inf)
        distance[order] = np.repeat(np.arange(len(ends) - 1), np.diff(ends))
        return distance.reshape(costs.shape)

    by_scipy = by_scipy_order if costs.max() == 1 else by_scipy_search
    by_dijkstra3d = {name: dijkstra3d_fielder(volume) for name, volume in dijkstra3d_volumes(costs).items()}
    return {"tcod": tcod_fielder(costs, 1, 0), "scipy": by_scipy, **by_dijkstra3d}
