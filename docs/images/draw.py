"""Draw the pictures of the docs, beside this file. The speed chart comes from the benchmarks."""

import subprocess
import sys
from pathlib import Path

import gridbreach as gb

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parents[1] / "examples"

crypt = gb.load(EXAMPLES / "crypt.txt")
for name in ("crypt.png", "crypt.gif"):
    gb.draw(crypt, gb.route(crypt, mover=gb.Mover(breaks=1))).save(HERE / name)
gb.draw(crypt, gb.field(crypt, crypt.start, mover=gb.Mover(breaks=2, keys=["a"]))).save(HERE / "field.png")

trap = gb.parse("#########\n#$.+.@.-#\n#####.###\n#!.+...##\n#########")
gb.draw(trap, gb.check(trap)).save(HERE / "softlock.png")

for name, level in (("breaks", "@%..%!\n...###"), ("mixed", "a%@A!")):
    grid = gb.parse(level)
    gb.draw(grid, gb.route(grid, mover=gb.Mover(breaks=1))).save(HERE / f"technique-{name}.png")

for name, problem in (("doors", "9328"), ("waves", "14497")):
    arguments = [problem, EXAMPLES / f"judge/{problem}.txt", "--out", HERE / f"technique-{name}.png"]
    subprocess.run([sys.executable, "-m", "gridbreach", "judge", *arguments], check=True)
