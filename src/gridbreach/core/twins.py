"""Items that can stand in for each other, so that states which differ only in which were taken count as one."""

import cython

if not cython.compiled:
    from .flood import Flood
    from .memory import Arena, Ints, take_ints
    from .puzzle import Spot, clear_flag, has_flag, set_flag
    from .regions import GROUND, ITEM


@cython.final
@cython.cclass
class Twins:
    """An item is *loose* if it touches nothing but one stretch of ground, its home, and so is in nobody's way.

    An area never comes apart, so of the loose items of one resource in it, only how many are left can matter.
    """

    arena: Arena
    flood: Flood
    loose: Ints
    # Per node, its home if it is a loose item.
    homes: cython.p_int
    # Per resource; all 0 between calls.
    tallies: cython.p_int

    def __init__(self, flood: Flood) -> None:
        self.arena, self.flood, self.loose = Arena(), flood, Ints()
        self.homes = take_ints(self.arena, flood.regions.count)
        self.tallies = take_ints(self.arena, flood.puzzle.resources)
        for node in range(flood.regions.count):
            self.homes[node] = self.home_of(node)
            if self.homes[node]:
                self.loose.push(node)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def spot_of(self, node: cython.int) -> cython.pointer[Spot]:
        return self.flood.puzzle.spots + self.flood.puzzle.spot_at[self.flood.regions.cells.items[node]]

    @cython.cfunc
    def home_of(self, node: cython.int) -> cython.int:
        regions = self.flood.regions
        if regions.roles.items[node] != ITEM or regions.is_end[node] or regions.is_landing[node]:
            return 0
        # Copies of a lasting key share one flag already.
        if self.spot_of(node).flag == self.flood.puzzle.stocks[self.spot_of(node).resource].found_flag:
            return 0
        home: cython.int = 0
        for link in range(regions.starts[node], regions.starts[node + 1]):
            other = regions.ends[link]
            if regions.roles.items[other] != GROUND or regions.is_end[other] or (home and other != home):
                return 0
            home = other
        return home

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def sort_taken(self) -> cython.void:
        """Change the world so that the loose items taken from the last flood's area are its first ones."""
        row = self.flood.world.row
        for index in range(self.loose.size):
            if self.flood.has_reached(self.homes[self.loose.items[index]]):
                spot = self.spot_of(self.loose.items[index])
                self.tallies[spot.resource] += has_flag(row, spot.flag)
                clear_flag(row, spot.flag)
        for index in range(self.loose.size):
            spot = self.spot_of(self.loose.items[index])
            if self.tallies[spot.resource] and self.flood.has_reached(self.homes[self.loose.items[index]]):
                self.tallies[spot.resource] -= 1
                set_flag(row, spot.flag)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def thin_out(self, nodes: Ints) -> cython.void:
        """Keep, of the loose items among these nodes of one area, only the first of each resource."""
        kept: cython.int = 0
        for index in range(nodes.size):
            node = nodes.items[index]
            if self.homes[node]:
                if self.tallies[self.spot_of(node).resource]:
                    continue
                self.tallies[self.spot_of(node).resource] = 1
            nodes.items[kept] = node
            kept += 1
        nodes.size = kept
        for index in range(kept):
            self.tallies[self.spot_of(nodes.items[index]).resource] = 0
