"""The compiled core. It knows integers and buffers, and nothing of tiles, files or users."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .containers.state_registry import OutOfStates as OutOfStates
    from .contracted.solver import ContractedSolver as ContractedSolver
    from .domain.board import MARKS as MARKS
    from .domain.board import Board as Board
    from .domain.board_builders import cells_by_terrain as cells_by_terrain
    from .domain.board_builders import copy_of as copy_of
    from .domain.board_builders import copy_with_terrain as copy_with_terrain
    from .domain.board_builders import fill_board as fill_board
    from .domain.board_builders import fill_costs as fill_costs
    from .domain.board_builders import fill_terrain as fill_terrain
    from .domain.board_builders import hold_the_same as hold_the_same
    from .domain.board_builders import paste as paste
    from .domain.board_builders import put_all as put_all
    from .domain.board_builders import window_of as window_of
    from .domain.cell_codes import CODES as CODES
    from .domain.cell_codes import floor_code as floor_code
    from .domain.cell_costs import CellCosts as CellCosts
    from .domain.features import ENGINES as ENGINES
    from .domain.features import FEATURES as FEATURES
    from .domain.features import MECHANIC_FEATURES as MECHANIC_FEATURES
    from .domain.features import Engine as Engine
    from .domain.geometry import straight_steps as straight_steps
    from .domain.goal_areas import cells_in_mask as cells_in_mask
    from .domain.goal_areas import spread_goals as spread_goals
    from .domain.moves import DOOR_KINDS as DOOR_KINDS
    from .domain.moves import MoverSpec as MoverSpec
    from .domain.moves import MoveRules as MoveRules
    from .domain.moves import after_any_breaks as after_any_breaks
    from .domain.views import View as View
    from .domain.views import borrow_view as borrow_view
    from .domain.views import resolve_terrain as resolve_terrain
    from .domain.views import return_view as return_view
    from .domain.views import shared_view as shared_view
    from .domain.views import with_extra_array as with_extra_array
    from .explicit.general_solver import GeneralSolver as GeneralSolver
    from .explicit.waves import GeneralWaves as GeneralWaves
    from .grid_search.direct_views import direct_path_as_seen as direct_path_as_seen
    from .grid_search.field_follower import FastStep as FastStep
    from .grid_search.field_follower import FieldFollower as FieldFollower
    from .grid_search.questions import cheapest_path as cheapest_path
    from .grid_search.questions import costs_within as costs_within
    from .grid_search.questions import greedy_tour as greedy_tour
    from .grid_search.questions import intact_path as intact_path
    from .grid_search.questions import tradeoff_paths as tradeoff_paths
    from .grid_search.relaxed_replay import replayed_path as replayed_path
    from .grid_search.wave_table import WaveTable as WaveTable
    from .interrupts import Deadline as Deadline
    from .interrupts import GaveUp as GaveUp
    from .interrupts import OutOfTime as OutOfTime
    from .interrupts import check_deadline as check_deadline
    from .reachability.reachable_set import ReachableSet as ReachableSet
    from .rules.objective import Objective as Objective
    from .rules.path import TRAVEL_BIT as TRAVEL_BIT
    from .rules.path import CellPath as CellPath
    from .rules.path import RawPath as RawPath
    from .rules.reached import ReachedCells as ReachedCells
    from .rules.relevance import ROLES as ROLES
    from .rules.relevance import Relevance as Relevance
    from .rules.relevance import cells_that_steer as cells_that_steer
    from .rules.single_step import StepOutcome as StepOutcome
    from .rules.tile_table import TileTable as TileTable
    from .rules.tile_table import WiringTable as WiringTable
    from .rules.transitions import ACTIONS as ACTIONS
    from .rules.transitions import Rulebook as Rulebook
    from .solver import PlannerSolver as PlannerSolver
    from .task.simplified_board import Lock as Lock
    from .task.task import Task as Task
else:
    from ._native import *  # noqa: F403
