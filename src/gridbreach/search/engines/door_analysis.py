"""What the doors and keys of a grid mean to one mover. This decides which engine a question needs."""

from collections import Counter, defaultdict
from collections.abc import Container, Hashable
from copy import copy

from gridbreach.core import DOOR_KINDS, FEATURES, MECHANIC_FEATURES, Board, MoveRules, Rulebook, check_deadline, paced
from gridbreach.model.blocks import LiftedBlocks, is_obstacle
from gridbreach.model.encoding import BLOCK, BOMB, BOMB_IF, DOOR
from gridbreach.model.grid import Grid
from gridbreach.model.mover import Mover, collects
from gridbreach.model.tiles import Bomb, Door, Key, Loot, Switch, Tile, is_solid_thing

BLOCKED, OPEN, SHUT, SAME_GROUP = (DOOR_KINDS[name] for name in ("blocked", "open", "shut", "same_group"))
# The core counts keys in 30 bits.
MOST_KEYS = 2**30 - 1


def is_held(mover: Mover, door: Door) -> bool:
    return not door.consumes and (door.key is None or mover.keys.get(door.key, 0) >= door.count)


class DoorAnalysis:
    """Sorts a grid's doors, by their tile ids.

    A door's *kind* is what a search over cells takes it for: BLOCKED is solid, OPEN is floor, SHUT is opened on
    entering, and SAME_GROUP is SHUT except to a mover that stands in a door of the same tile.

    opened: open from the outset, because the mover starts on a door of their group.
    held: lasting doors whose keys the mover holds.
    possible: doors that some play might open, if it could fetch every key. These include the held ones.
    supply: how many keys of each name there are to pick up.
    bombs: how many bombs there are to pick up, if the mover could need one.
    switches: those that it would press.
    trades: how many there are of each key that comes by the handful or at a price.
    uses: whether some key, bomb or switch is solid.
    may_push: whether the board has blocks that a play may move. All the rest then takes them to stay where they are.
    blocks: if they have been taken off the board, where they are; and otherwise None.
    """

    def __init__(self, grid: Grid, mover: Mover, start: int = 0, *, fixed: bool = False) -> None:
        """With `fixed`, the mover picks nothing up and takes every consuming door for Solid."""
        self.mover, self.board, self.tiles = mover, grid._board, grid._tiles()
        self.fixed, self.is_narrowed = fixed or mover.size > 1, False
        self.supply: Counter[str] = Counter()
        self.switches: list[Switch] = []
        self.trades: Counter[Key] = Counter()
        self.grid, self.start, self.uses = grid, start, False
        self.may_push = bool(self.board.count(BLOCK) or grid._homes) and collects(mover) and not fixed
        self.blocks: LiftedBlocks | None = None
        self.doors: dict[int, Door] = {}
        self.groups: dict[Hashable, list[int]] = defaultdict(list)
        self._take_stock()
        wants_bombs = collects(mover) and not fixed and mover.breaks < self.board.walls()
        self.bombs = self.board.count(BOMB) + self.board.count(BOMB_IF) if wants_bombs else 0
        code, tile_id = self.board.get(start)
        self.starts_on_door, self.under_start = code == DOOR, int(tile_id) if code == DOOR else -1
        self.opened = set(self._group_at(start))
        self._sort_doors()

    def with_items(self, cells: list[int]) -> "DoorAnalysis":
        """Return the analysis for the plays that take no key or bomb, and press no switch, but those on these cells."""
        narrowed, tiles = copy(self), [self.tiles.decode(*self.board.get(cell)) for cell in paced(cells)]
        narrowed.supply, narrowed.switches, narrowed.trades, narrowed.uses = Counter(), [], Counter(), False
        for tile, count in Counter(tiles).items():
            narrowed._add_items(tile, count)
        narrowed.bombs = min(sum(isinstance(tile, Bomb) for tile in tiles), self.bombs)
        narrowed.is_narrowed = True
        narrowed._sort_doors()
        return narrowed

    def item_count(self) -> int:
        return self.supply.total() + self.bombs + len(self.switches) + self.uses

    def features(self) -> int:
        """Return the features that the items and the blocks bring to a question with an inventory."""
        return (
            (FEATURES["pushes"] if self.may_push or self.blocks else 0)
            | (FEATURES["uses"] if self.uses else 0)
            | (FEATURES["trades"] if self.trades else 0)
        )

    def cells_of(self, tile_ids: Container[int]) -> list[int]:
        """Return the cells of some kinds of door."""
        return [cell for cell in self.board.cells_with(DOOR) if self.board.get(cell)[1] in tile_ids]

    def with_their_groups(self, tile_ids: set[int]) -> set[int]:
        return tile_ids.union(*(group for group in self.groups.values() if not tile_ids.isdisjoint(group)))

    def places_to_take(self, item: int) -> list[int]:
        """Return, in order, the cells on which a mover takes an item, presses a switch or pushes a block."""
        tile, (x, y) = self.tiles.decode(*self.board.get(item)), self.board.xy_of(item)
        if not is_obstacle(tile):
            return [item]
        return list(filter(None, map(self.board.locate, ((x, y - 1), (x - 1, y), (x + 1, y), (x, y + 1)))))

    def _add_items(self, tile: Tile, count: int) -> None:
        self.uses |= is_solid_thing(tile) and not isinstance(tile, Loot)
        if isinstance(tile, Switch):
            self.switches.append(tile)
        elif isinstance(tile, Key):
            self.supply[tile.name] += count * tile.count
            if tile.consumes or tile.count > 1:
                self.trades[tile] = count
            if (total := self.supply[tile.name]) > MOST_KEYS:
                raise ValueError(f"the level gives {total:,} of key {tile.name!r}; the limit is {MOST_KEYS:,}")

    def _sort_doors(self) -> None:
        closed = {number: door for number, door in self.doors.items() if number not in self.opened}
        self.held = {number for number, door in closed.items() if is_held(self.mover, door)}
        self.possible = {number for number, door in closed.items() if self.within_means(door)}
        for members in self.groups.values():
            if not self.possible.isdisjoint(members):
                self.possible.update(members)

    def _take_stock(self) -> None:
        for number, tile in self.tiles.by_id.items():
            check_deadline()
            count = self.board.tally(number)
            if not isinstance(tile, Door):
                if count and collects(self.mover) and not self.fixed:
                    self._add_items(tile, count)
            elif count and self.mover.opens and not (self.fixed and tile.consumes):
                self.doors[number] = tile
                if tile.group is not None and self.mover.size == 1:
                    self.groups[tile.group].append(number)

    def _group_at(self, cell: int) -> list[int]:
        code, number = self.board.get(cell)
        door = self.doors.get(int(number)) if code == DOOR else None
        return self.groups.get(door.group, []) if door else []

    def rules(self, door_kinds: bytes, board: Board | None = None, extra_breaks: int = 0) -> MoveRules:
        return self.tiles.move_rules(board or self.board, self.mover, door_kinds, extra_breaks)

    def rulebook(self, board: Board | None = None) -> Rulebook:
        return self.tiles.rulebook(board or self.board, self.mover, fixed=self.fixed)

    def within_means(self, door: Door) -> bool:
        return door.key is None or self.mover.keys.get(door.key, 0) + self.supply[door.key] >= door.count

    def check_key_count(self, name: str, wanted: int) -> None:
        """Refuse a level whose doors want more of a key than can be counted, if the mover can get that many."""
        if min(wanted, self.mover.keys.get(name, 0) + self.supply[name]) > MOST_KEYS:
            raise ValueError(f"the doors and trades need {wanted:,} of key {name!r}; the limit is {MOST_KEYS:,}")

    def need_memory(self) -> bool:
        """Tell whether a best route may depend on which keys were taken or which doors were opened on the way.

        If not, every door that could ever open is one that the mover can open now, for no key and to no effect
        elsewhere. Then a best route never enters a cell twice, and a search over cells finds it. That leaves out the
        mechanics, which `relevance.py` judges.
        """
        return self.possible != self.held or self._has_remote_groups()

    def offer_choices(self) -> bool:
        """Tell whether a play can pick up something of use, spend a key, or meet a mechanic."""
        doors = (self.doors[number] for number in self.possible - self.held)
        has_mechanics = bool(self.board.features & MECHANIC_FEATURES or self.blocks)
        return self.bombs > 0 or any(map(self.within_means, doors)) or has_mechanics

    def _has_remote_groups(self) -> bool:
        """Tell whether opening a held door can be of use elsewhere, through its group."""
        for members in self.groups.values():
            if self.held.isdisjoint(members):
                continue
            if not self.held.issuperset(members) or (self.mover.diagonal and not self._is_gateway(members)):
                return True
            if not self._cost_alike(members):
                return True
        return False

    def _cost_alike(self, members: list[int]) -> bool:
        """Tell whether each door of a group costs the same whether or not another has been opened."""
        is_alone = len(members) == 1 and self.board.tally(members[0]) == 1
        return is_alone or all(self.doors[number].cost == 1 for number in members)

    def _is_gateway(self, members: list[int]) -> bool:
        """Tell whether a group is one door, or a rectangle of like doors that a diagonal mover need not remember.

        An open door lets diagonals in and by. But a route that leaves the rectangle and uses that later could have
        gone across it for no more, unless some floor costs under 1 or some cell costs extra. So it matters that the
        group is open only while the mover stands in it.
        """
        if len(members) > 1:
            return False
        number = members[0]
        is_even = self.board.cheapest >= 1 and not self.board.features & FEATURES["extra_costs"]
        return self.board.tally(number) == 1 or (is_even and self.board.is_rectangle(number))

    def plain_kinds(self) -> bytes:
        """Return the doors' kinds for a mover that only ever has what it has now."""
        # Near a mechanic the rulebook decides, and it knows nothing of the start. The two must agree.
        forgotten = self.opened if self.board.features & MECHANIC_FEATURES else set()
        held = self.held | {number for number in forgotten if is_held(self.mover, self.doors[number])}
        kinds = dict.fromkeys(self.opened - forgotten, OPEN)
        return self.kinds(kinds | {number: SHUT if self.doors[number].group is None else SAME_GROUP for number in held})

    def relaxed_kinds(self) -> bytes:
        """Return the doors' kinds if each that could ever be opened were open."""
        under_start = [self.under_start] if self.starts_on_door else []
        return self.kinds(dict.fromkeys([*self.possible, *self.opened, *under_start], OPEN))

    def possible_kinds(self) -> bytes:
        """Return the doors' kinds if each that could ever be opened were shut."""
        return self.kinds(dict.fromkeys(self.possible, SHUT) | dict.fromkeys(self.opened, OPEN))

    def kinds(self, passable: dict[int, int]) -> bytes:
        kinds = bytearray([BLOCKED]) * self.tiles.size
        for number, kind in passable.items():
            kinds[number] = kind
        return bytes(kinds)
