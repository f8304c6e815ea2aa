"""Reads the pickles of format 1, which held that release's own cell codes. Nothing here may follow later changes."""

from array import array
from collections.abc import Hashable
from typing import Any

from .mover import Mover
from .tiles import Bomb, Door, Floor, Goal, Key, Ledge, Loot, Solid, Start, Tile, Wall

_PLAIN: dict[int, Tile] = {
    **dict(enumerate([Solid(), Floor(), Wall(), Start(), Goal(), Bomb(), Loot()])),
    **dict(enumerate([Ledge("right"), Ledge("down"), Ledge("left"), Ledge("up")], start=8)),
    **{16 + cost: Floor(cost) for cost in range(240)},
}
_COSTLY_FLOOR, _HARD_WALL = 12, 13


def _tile(code: int, value: float, codec: Any) -> Tile:
    if code in _PLAIN:
        return _PLAIN[code]
    return Floor(value) if code == _COSTLY_FLOOR else Wall(value) if code == _HARD_WALL else codec.fittings[int(value)]


def position_of(cell: int, width: int) -> tuple[int, int]:
    y, x = divmod(cell, width + 2)
    return x - 1, y - 1


def grid_fields(
    width: int, height: int, codes: bytes, valued: list[tuple[int, int, float]], codec: Any, glyphs: dict[Tile, str]
) -> dict[str, Any]:
    others: dict[Tile, list[int]] = {}
    for cell, code, value in valued:
        x, y = position_of(cell, width)
        others.setdefault(_tile(code, value, codec), []).append(y * width + x)
    palette = {code: _PLAIN.get(code, Solid()) for code in set(codes)}
    return {"width": width, "height": height, "cells": codes, "palette": palette, "others": others, "glyphs": glyphs}


def route_fields(state: dict[str, Any]) -> dict[str, Any]:
    """Work out each step from the tile that it entered, as that release did whenever a route was read."""
    mover, xy = state["_mover"], array("i", state["_xy"]).tolist()
    values = array("d", state["_values"]) or [0] * len(state["_codes"])
    events, costs = [], []
    used: set[Hashable] = set()
    for index, (code, value) in enumerate(zip(state["_codes"], values, strict=True)):
        tile, pos = _tile(code, value, state["_codec"]), (xy[2 * index], xy[2 * index + 1])
        action, cost = _first_entry(tile, mover)
        if action != "move":
            thing = ("group", tile.group) if isinstance(tile, Door) and tile.group is not None else pos
            if thing in used:
                cost = 1
            elif index or action != "break":
                events.append((index, action))
            used.add(thing)
        if index:
            is_diagonal = pos[0] != xy[2 * index - 2] and pos[1] != xy[2 * index - 1]
            costs.append(cost * mover.diagonal_cost if is_diagonal else cost)
    return {"cost": state["cost"], "xy": xy, "events": events, "costs": costs, "mover": mover}


def _first_entry(tile: Tile, mover: Mover) -> tuple[str, float]:
    if isinstance(tile, Floor):
        return "move", tile.cost
    if isinstance(tile, Wall):
        return "break", 1 + tile.hardness * mover.break_cost
    if isinstance(tile, Door):
        return "unlock", 1
    return "pickup" if isinstance(tile, Key | Bomb | Loot) and mover.picks_up and mover.size == 1 else "move", 1
