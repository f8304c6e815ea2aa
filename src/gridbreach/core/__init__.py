"""The compiled core. It knows integers and buffers, and nothing of tiles, files or users."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .bare_board import Lock as Lock
    from .board import Board as Board
    from .codes import CODES as CODES
    from .codes import floor_code as floor_code
    from .filling import copy_of as copy_of
    from .filling import fill_board as fill_board
    from .filling import fill_costs as fill_costs
    from .filling import window_of as window_of
    from .guide import Guide as Guide
    from .puzzle import Puzzle as Puzzle
    from .registry import OutOfStates as OutOfStates
    from .routing import cheapest_trail as cheapest_trail
    from .routing import costs_within as costs_within
    from .routing import direct_trail as direct_trail
    from .routing import intact_trail as intact_trail
    from .routing import tradeoff_trails as tradeoff_trails
    from .rules import DOOR_KINDS as DOOR_KINDS
    from .rules import Gait as Gait
    from .rules import Rules as Rules
    from .rules import after_any_breaks as after_any_breaks
    from .solver import Solver as Solver
    from .stepper import Stepper as Stepper
    from .survey import Survey as Survey
    from .survey import stages_of as stages_of
    from .trail import Trail as Trail
    from .waves import Shock as Shock
else:
    from ._native import *  # noqa: F403
