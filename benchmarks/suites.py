"""Every suite by name."""

from . import (
    creature_races,
    digging_races,
    field_races,
    mechanics_races,
    one_tile,
    shut_gate,
    wiring_races,
    worst_case_races,
)
from .blocks import blocks
from .comparable import COMPARABLE, Suite
from .each_turn import each_turn
from .limits import limits
from .regions import regions
from .unreachable import unreachable_goals
from .ways_in import ways_in

SUITES: dict[str, Suite] = COMPARABLE | {
    "floors": mechanics_races.linked_floors,
    "far": mechanics_races.far_mechanics,
    "gate": shut_gate.slowdowns,
    "tile": one_tile.one_more_tile,
    "blocks": blocks,
    "arguments": ways_in,
    "game": each_turn,
    "links": wiring_races.many_links,
    "toggles": wiring_races.many_toggles,
    "levers": mechanics_races.checks,
    "roam": mechanics_races.roaming,
    "crowd": creature_races.crowds,
    "costs": creature_races.own_costs,
    "fields": field_races.field_engines,
    "unreachable": unreachable_goals,
    "regions": regions,
    "diggers": digging_races.diggers,
    "bombs": digging_races.bombs,
    "wins": worst_case_races.some_win,
    "ledges": worst_case_races.ledges,
    "ablation": worst_case_races.ablation,
    "limits": limits,
}
