"""Load time and peak memory for each level format, at 1 and 10 million cells, and for whole games.

    python benchmarks/loading.py [CELLS...]
    python benchmarks/loading.py --games [MAPS...]

Each map is a square in which a seeded 30% of the cells are solid. Each load runs in a fresh process, after
the readers are imported. The time is the least CPU time of three such runs; the memory is how far the load
raised the process's peak resident size. Linux only, since it reads that size from /proc.

A game is made of 215 maps that are about like Tuxemon's, or of ten times as many. Each has 27 × 27 cells in
four layers, one shared tileset, 20 solid objects, 4 links, and some 20 tiles that are entered by one side.
"""

import base64
import json
import math
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Callable
from io import BytesIO
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

import gridbreach as gb

Solids = NDArray[np.uint8]

LEGEND = '[[match]]\nvalue = 1\ntile = "solid"\n'
RUNS = 3

MAP_SIDE = 27
BLOCKS_PER_MAP, LINKS_PER_MAP = 20, 4
GAME = """maps = ["*.tmx"]
[[match]]
class = "collision"
tile = "solid"
[[match]]
pattern = { "act*" = "teleport {map}.tmx,{x},{y}" }
link = { map = "{map}", x = "{x}", y = "{y}" }
[[match]]
has = "enter_from"
enter = "{enter_from}"
leave = "{enter_from}"
"""


def rows(solids: Solids, glyphs: str, between: str = "", end: str = "\n") -> str:
    return end.join(between.join(row.tobytes().decode("latin-1").translate(glyphs)) for row in solids)


def moving_ai(solids: Solids) -> str:
    return f"type octile\nheight {len(solids)}\nwidth {len(solids)}\nmap\n{rows(solids, '.@')}"


def png(solids: Solids) -> bytes:
    file = BytesIO()
    Image.fromarray(255 - 255 * solids).convert("RGB").save(file, "PNG", compress_level=1)
    return file.getvalue()


def tmx(solids: Solids, encoding: str, data: str) -> str:
    size = f'width="{len(solids)}" height="{len(solids)}"'
    layer = f"<layer {size}><data {encoding}>{data}</data></layer>"
    return f'<map {size} tilewidth="16" tileheight="16"><tileset firstgid="1"/>{layer}</map>'


def tmx_csv(solids: Solids) -> str:
    return tmx(solids, 'encoding="csv"', rows(solids, "12", ",", ",\n"))


def tmx_zlib(solids: Solids) -> str:
    data = base64.b64encode(zlib.compress((solids + 1).astype("<u4").tobytes(), 1)).decode()
    return tmx(solids, 'encoding="base64" compression="zlib"', data)


def tmx_tiles(solids: Solids) -> str:
    return tmx(solids, "", rows(solids, "12", end="").translate({49: '<tile gid="1"/>', 50: '<tile gid="2"/>'}))


def tmj(solids: Solids) -> str:
    size = {"width": len(solids), "height": len(solids)}
    layer = {"type": "tilelayer", **size, "data": (solids + 1).ravel().tolist()}
    tiles = {"tilewidth": 16, "tileheight": 16, "tilesets": [{"firstgid": 1}]}
    return json.dumps({"type": "map", **size, **tiles, "layers": [layer]})


def ldtk(solids: Solids) -> str:
    side = len(solids)
    layer = {"__identifier": "Walls", "__type": "IntGrid", "__gridSize": 16, "__cWid": side, "__cHei": side}
    layers = [{**layer, "intGridCsv": solids.ravel().tolist()}]
    level = {"identifier": "Only", "pxWid": 16 * side, "pxHei": 16 * side, "layerInstances": layers}
    return json.dumps({"jsonVersion": "1.5.3", "levels": [level]})


FORMATS: dict[str, tuple[str, Callable[[Solids], str | bytes]]] = {
    "Text": (".txt", lambda solids: rows(solids, ".#")),
    "Text, with commas": (".csv", lambda solids: rows(solids, ".#", ",")),
    "Moving AI": (".map", moving_ai),
    "PNG, RGB": (".png", png),
    "TMX, zlib": (".tmx", tmx_zlib),
    "TMX, CSV": (".tmx", tmx_csv),
    "TMX, XML tiles": (".tmx", tmx_tiles),
    "Tiled JSON": (".tmj", tmj),
    "LDtk": (".ldtk", ldtk),
}


def game_object(kind: str, x: int, y: int, script: str = "say hello") -> str:
    properties = f'<properties><property name="act1" value="{script}"/></properties>'
    return f'<object type="{kind}" x="{16 * x}" y="{16 * y}" width="16" height="16">{properties}</object>'


def game_map(maps: int, random: np.random.Generator) -> str:
    size = f'width="{MAP_SIDE}" height="{MAP_SIDE}"'
    layers = ""
    for first_gid in (1, 40, 80, 120):
        gids = random.integers(first_gid, first_gid + 35, MAP_SIDE**2).astype("<u4")
        data = base64.b64encode(zlib.compress(gids.tobytes())).decode()
        layers += f'<layer {size}><data encoding="base64" compression="zlib">{data}</data></layer>'
    objects = [game_object("collision", x, 9) for x in range(BLOCKS_PER_MAP)]
    objects += [game_object("event", x, 3) for x in range(10)]
    objects += [game_object("event", x, 0, f"teleport {random.integers(maps)}.tmx,1,1") for x in range(LINKS_PER_MAP)]
    head = f'<map {size} tilewidth="16" tileheight="16"><tileset firstgid="1" source="tiles.tsx"/>'
    return f"{head}{layers}<objectgroup>{''.join(objects)}</objectgroup></map>"


def resident_megabytes(field: str) -> float:
    line = next(line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith(field))
    return int(line.split()[1]) * 1024 / 1e6


def measure_here(path: str, legend: str) -> None:
    from importlib import import_module

    from gridbreach.model.grid import kind_counts

    for reader in ("loading", "legend.toml_reading", "movingai", "image", "editors.reading", "games.reading"):
        import_module(f"gridbreach.formats.{reader}")
    Image.init()
    before, started = resident_megabytes("VmRSS"), time.process_time()
    grid = gb.load(path, legend or None)
    seconds = time.process_time() - started
    megabytes = resident_megabytes("VmHWM") - before
    print(json.dumps([seconds, megabytes, kind_counts(grid)[gb.Solid] if legend else len(grid.links)]))


def measure(path: Path, legend: Path | str, expected: int) -> str:
    """`expected` counts the solid cells of a map, or the links of a game, which has no legend."""
    command = [sys.executable, __file__, "--measure", str(path), str(legend)]
    seconds, megabytes, counts = zip(*(json.loads(subprocess.check_output(command)) for _ in range(RUNS)), strict=True)
    if set(counts) != {expected}:
        raise SystemExit(f"{path.name} was misread: the count is {counts[0]} in place of {expected}")
    return f"{1000 * min(seconds):,.0f} ms | {max(megabytes):,.0f} MB"


def measure_games(sizes: list[int]) -> None:
    print("| Maps | Cells | Time | Memory |\n|--:|--:|--:|--:|")
    random = np.random.default_rng(0)
    tile = '<tile id="0"><properties><property name="enter_from" value="down"/></properties></tile>'
    for maps in sizes:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "tiles.tsx").write_text(f'<tileset tilewidth="16" tileheight="16">{tile}</tileset>')
            for number in range(maps):
                Path(folder, f"{number}.tmx").write_text(game_map(maps, random))
            Path(folder, "game.toml").write_text(GAME)
            figures = measure(Path(folder, "game.toml"), "", maps * LINKS_PER_MAP)
        print(f"| {maps:,} | {maps * MAP_SIDE**2:,} | {figures} |", flush=True)


def main(sizes: list[int]) -> None:
    print("| Format |", *(f"{cells:,} cells | Memory |" for cells in sizes))
    print("|---|" + "--:|--:|" * len(sizes))
    random = np.random.default_rng(0)
    maps = [(random.random((math.isqrt(cells),) * 2) < 0.3).astype(np.uint8) for cells in sizes]
    with tempfile.TemporaryDirectory() as folder:
        legend = Path(folder, "legend.toml")
        legend.write_text(LEGEND)
        for name, (suffix, write) in FORMATS.items():
            figures = []
            for solids in maps:
                path, content = Path(folder, "map" + suffix), write(solids)
                path.write_bytes(content if isinstance(content, bytes) else content.encode())
                figures.append(measure(path, legend, int(solids.sum())))
            print(f"| {name} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        measure_here(*sys.argv[2:])
    elif sys.argv[1:2] == ["--games"]:
        measure_games([int(maps) for maps in sys.argv[2:]] or [215, 2150])
    else:
        main([int(cells) for cells in sys.argv[1:]] or [10**6, 10**7])
