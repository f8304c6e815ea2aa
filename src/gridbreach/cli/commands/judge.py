"""gridbreach judge"""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from gridbreach.formats.files import decoded, read_file
from gridbreach.judge.problem import Case, Problem, Solution, plain_name, problem_named, read_cases
from gridbreach.search.limits import time_limit

from .. import options
from ..json_output import Record, exploration_record, route_record, waves_record
from ..output import check_out, print_json, tiles_read
from ..progress import searching
from ..streams import STANDARD_INPUT, name_of

problem_argument = click.argument("name", metavar="PROBLEM", type=plain_name)


@click.command("judge")
@problem_argument
@click.argument("path", metavar="[FILE]", type=click.Path(allow_dash=True), default=STANDARD_INPUT)
@click.option("--explain", is_flag=True, help="Show why the answer is what it is.")
@options.limit_options
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object per case.")
@options.out_option
def command(name: str, path: str, explain: bool, limits: options.Limits, as_json: bool, out: Path | None) -> None:
    """Answer an online-judge problem, in the judge's own format.

    FILE is the judge's input; standard input by default. PROBLEM is one of these, and may be written boj2206:

    \b
      2206        shortest way, breaking at most one wall
      14442       shortest way, breaking at most k walls
      1261        fewest walls to break
      9328        documents that a thief can take
      14497       jumps until a shock wave reaches its target
      1194        shortest way out, with keys and doors
      4991        fewest moves to clean every dirty tile
      9376        fewest doors that free two prisoners
      aoc2019-18  fewest moves to collect every key

    With several cases, --out x.png writes the first to x.png, and the others to x-2.png, x-3.png and so on.
    """
    check_out(out, path)
    problem, source = problem_named(name), name_of(path)
    content = sys.stdin.buffer.read() if path == STANDARD_INPUT else read_file(path)
    cases = read_cases(problem, decoded(content, source), source)
    pictures = _picture_paths(out, len(cases))
    in_words = explain and not as_json

    for number, (case, picture) in enumerate(zip(cases, pictures, strict=True), start=1):
        with searching(limits["timeout"]), time_limit(limits["timeout"]):
            solution = problem.solve(case, limits["max_states"])
        if in_words and number > 1:
            print()
        if in_words or picture:
            title = case_title(name, number, len(cases))
            show_explanation(problem, case, solution, title, printed=in_words, out=picture)
        if as_json:
            print_json({"answer": solution.answer} | (_evidence(solution) if explain else {}))
        elif not explain:
            print(solution.answer)


def case_title(name: str, number: int, count: int) -> str:
    return f"{name}, case {number} of {count}" if count > 1 else name


def show_explanation(
    problem: Problem, case: Case, solution: Solution, title: str, *, printed: bool, out: Path | None
) -> None:
    from gridbreach.judge.explain.explanation import explain
    from gridbreach.pictures.picture import Picture

    explanation = explain(problem, case, solution, f"{title}: {tiles_read(solution.grid)}")
    if printed:
        explanation.print()
    if out:
        Picture(explanation.scene).save(out)


def _evidence(solution: Solution) -> Record:
    """Return the fields that `route`, `explore` or `waves` would print, or the walls of a connection."""
    from gridbreach.search.connect import Connection
    from gridbreach.search.explore import Exploration
    from gridbreach.search.waves import Waves

    if isinstance(solution.result, Connection):
        return {"walls": list(solution.result.walls)}
    if isinstance(solution.result, Exploration):
        return exploration_record(solution.result)
    if isinstance(solution.result, Waves):
        return waves_record(solution.result, *solution.targets)
    return route_record(solution.result)


def _picture_paths(out: Path | None, count: int) -> Sequence[Path | None]:
    if out is None:
        return [None] * count
    if not count:
        raise ValueError(f"--out {out} has nothing to draw: the input has no cases")
    others = [out.with_stem(f"{out.stem}-{number}") for number in range(2, count + 1)]
    for path in others:
        # The user did not name this file, so they may not know that it would be lost.
        if path.exists():
            raise ValueError(f"--out {out} writes a file per case, and {path} exists; remove it or choose another name")
    return [out, *others]
