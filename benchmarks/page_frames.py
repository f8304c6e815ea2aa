"""How long the page takes to draw a frame, and the size and load time of a report on 1,000 levels.

Run `python -m benchmarks.page_frames`, with `chromium` on PATH. `--python PATH` also times the pages that another
installation of gridbreach writes.

A frame is a step of the replay or a turn of the wheel, up to the moment when the canvas's pixels can be read back.
Chromium draws in software. The figure is the processor time of the page's thread, which a busy machine barely moves.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from time import process_time

from playwright.sync_api import Page, sync_playwright

import gridbreach as gb
from gridbreach.pictures.page.report import level_part, save_report

from . import dungeons, maps
from .measure import duration, table

SCREEN = {"viewport": {"width": 1728, "height": 1000}, "device_scale_factor": 2}
FRAMES = 40
LEVELS = 1000
CRYPT = Path(__file__).parents[1] / "examples" / "crypt.txt"
GAME = CRYPT.parent / "game" / "game.toml"

RUN_FRAMES = """([action, frames]) => {
  const [map, slider] = ["map", "slider"].map((id) => document.getElementById(id));
  for (let frame = 0; frame < frames; frame++) {
    if (action === "step") {
      slider.value = (Number(slider.value) + 1) % slider.max;
      slider.dispatchEvent(new Event("input"));
    } else {
      map.dispatchEvent(new WheelEvent("wheel", { deltaY: frame % 2 ? 60 : -60, clientX: 700, clientY: 500 }));
    }
    map.getContext("2d").getImageData(0, 0, 1, 1);
  }
}"""


def commands(folder: Path) -> dict[str, list[str]]:
    """Write the levels, and return the command that draws each."""
    for name, mask, blocked in [("maze", maps.maze(301, 301, 1), "#"), ("walls", maps.scattered(120, 80, 1, 0.6), "%")]:
        rows = ["".join("." if is_open else blocked for is_open in row) for row in mask.tolist()]
        (folder / f"{name}.txt").write_text("@" + "\n".join(rows)[1:-1] + "!")
    return {
        "Route, 37 × 16 crypt": ["route", str(CRYPT), "--breaks", "1"],
        "Route, 301 × 301 maze": ["route", str(folder / "maze.txt")],
        "Waves, 120 × 80": ["waves", str(folder / "walls.txt")],
        "Route, the example game with art": ["route", str(GAME), "--art"],
    }


def frame_times(tab: Page, path: Path) -> Iterator[float]:
    """Yield the time of a step with the whole map in view, of a step zoomed in four times, and of a zoom."""
    tab.goto(path.as_uri())
    tab.wait_for_selector("#map[width]")
    session = tab.context.new_cdp_session(tab)
    session.send("Performance.enable")

    def thread_time() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")

    for action, zooms in [("step", 0), ("step", 2), ("zoom", 0)]:
        for _ in range(zooms):
            tab.click("#zoom-in")
        tab.evaluate(RUN_FRAMES, [action, 4])
        began = thread_time()
        tab.evaluate(RUN_FRAMES, [action, FRAMES])
        yield (thread_time() - began) / FRAMES
    session.detach()


def report_figures(tab: Page, path: Path) -> str:
    grids = [gb.parse(dungeons.keyed_dungeon(seed)) for seed in range(LEVELS)]
    reports = [gb.check(grid) for grid in grids]
    began = process_time()
    save_report(path, [level_part(f"level {seed}", grids[seed], reports[seed]) for seed in range(LEVELS)])
    written, loads = process_time() - began, []
    for _ in range(3):
        tab.goto(path.as_uri())
        loads.append(tab.wait_for_function("document.querySelector('#map[width]') && performance.now()").json_value())
    size = f"{path.stat().st_size / 1e6:.1f} MB"
    return f"{size}, written in {duration(written)}; the first map is drawn after {duration(median(loads) / 1000)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", help="the interpreter of another installation, to compare with")
    other = parser.parse_args().python
    # -I keeps the other installation from importing this one.
    builds = {"this": [sys.executable], **({"other": [other, "-I"]} if other else {})}
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        tab, path, lines = browser.new_page(offline=True, **SCREEN), Path(folder) / "page.html", []
        for name, command in commands(Path(folder)).items():
            for build, python in builds.items():
                arguments = [*python, "-m", "gridbreach", *command, "--out", path]
                # An older installation may not know every flag.
                if not subprocess.run(arguments, check=build == "this", capture_output=True).returncode:
                    lines.append([name, build, *map(duration, frame_times(tab, path))])
        print(table(["Page", "Build", "Step", "Step, zoomed in", "Zoom"], lines))
        print(f"\nA report on {LEVELS:,} dungeons: {report_figures(tab, path)}.")
        browser.close()


if __name__ == "__main__":
    main()
