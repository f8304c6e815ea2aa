"""Draw the pictures of the docs, beside this file. The speed chart comes from the benchmarks."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import gridbreach as gb
from gridbreach.pictures.page.report import level_part, save_report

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

parts = []
for path in sorted((EXAMPLES / "check").glob("*.txt")):
    grid = gb.load(path)
    report = gb.check(grid)
    parts.append(level_part(path.name, grid, report, fixes=report.fixes()))
with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
    save_report(Path(folder) / "report.html", parts, title="examples/check")
    browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
    tab = browser.new_page(viewport={"width": 1300, "height": 620}, offline=True)
    tab.goto((Path(folder) / "report.html").as_uri())
    tab.click("#events button >> nth=-1")
    tab.screenshot(path=HERE / "report.png")
