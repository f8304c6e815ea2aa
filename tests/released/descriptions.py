"""All that a program can learn of an object through the public API of the first release, as JSON."""

import dataclasses
import json
from collections.abc import Mapping

import gridbreach as gb

TILE_FIELDS = ("cost", "hardness", "key", "consumes", "count", "group", "name", "direction")
FIELDS_OF = {"Door": ("key", "consumes", "count", "group")}
MOVER_FIELDS = ("breaks", "break_cost", "keys", "diagonal", "diagonal_cost", "corners", "picks_up", "size")


def described(thing):
    return json.loads(json.dumps(_plain(thing)))


def _fields(thing, names):
    return {name: _plain(getattr(thing, name)) for name in names}


def _plain(thing):
    match thing:
        case gb.Grid():
            tiles = [[_plain(thing[x, y]) for x in range(thing.width)] for y in range(thing.height)]
            return {"text": str(thing), "tiles": tiles, **_fields(thing, ("start", "goals"))}
        case gb.Mover():
            return _fields(thing, MOVER_FIELDS)
        case gb.Route():
            return {"xy": thing.xy.tolist(), **_fields(thing, ("cost", "cells", "steps", "broken"))}
        case gb.Report():
            findings = [_fields(finding, ("kind", "message", "cells", "route")) for finding in thing.findings]
            return {"findings": findings, **_fields(thing, ("ok", "solvable", "solution", "softlock", "stages"))}
        case gb.Fix():
            return _fields(thing, ("edits", "message", "report"))
        case gb.Exploration():
            return {"array": thing.array.tolist(), **_fields(thing, ("loot", "keys", "locked", "stages"))}
        case gb.Reach():
            return [[*pos, _plain(thing[pos])] for pos in thing]
        case _ if dataclasses.is_dataclass(thing):
            kind = type(thing).__name__
            names = FIELDS_OF.get(kind) or [name for name in TILE_FIELDS if hasattr(thing, name)]
            return " ".join([kind, *(f"{name}={getattr(thing, name)!r}" for name in names)])
        case Mapping():
            return [[_plain(key), _plain(value)] for key, value in thing.items()]
        case set():
            return sorted(thing)
        case tuple() | list():
            return [_plain(item) for item in thing]
    # The repr tells 1 from 1.0, and can write infinity.
    return thing if thing is None or isinstance(thing, str | int) else repr(thing)
