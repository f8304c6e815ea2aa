"""Draw the pictures of docs/techniques.md, beside this file."""

import subprocess
import sys
from pathlib import Path

import gridbreach as gb

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parents[1] / "examples" / "judge"

for name, level in (("breaks", "@%..%!\n...###"), ("mixed", "a%@A!")):
    grid = gb.parse(level)
    gb.draw(grid, gb.route(grid, mover=gb.Mover(breaks=1))).save(HERE / f"technique-{name}.png")

for name, problem in (("doors", "9328"), ("waves", "14497")):
    arguments = [problem, EXAMPLES / f"{problem}.txt", "--out", HERE / f"technique-{name}.png"]
    subprocess.run([sys.executable, "-m", "gridbreach", "judge", *arguments], check=True)
