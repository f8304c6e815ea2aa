"""The results file: a Markdown section for each suite, with the figures for every map and engine."""

import re
from collections.abc import Sequence
from pathlib import Path

from .measure import Fact, Row, duration, table, times

RESULTS = Path(__file__).with_name("results.md")


def tables(results: Sequence[Row | Fact]) -> list[str]:
    heats = [
        [
            row.workload * (heat is row.worst),
            heat.map,
            duration(heat.ours),
            heat.peer,
            duration(heat.theirs),
            times(heat.ratio),
        ]
        for row in results
        if isinstance(row, Row)
        for heat in sorted(row.heats, key=lambda heat: heat.ratio)
    ]
    facts = [[fact.claim, fact.measured] for fact in results if isinstance(fact, Fact)]
    kinds = (
        (["Workload", "Map", "gridbreach", "Fastest peer", "Its time", "Ratio"], heats),
        (["Figure", "Measured"], facts),
    )
    return [table(header, lines) for header, lines in kinds if lines]


def record(path: Path, suite: str, setting: str, results: Sequence[Row | Fact]) -> None:
    """Replace the suite's section of the file, or add it at the end. All other text stays."""
    text = path.read_text(encoding="utf-8") if path.exists() else "# Benchmark results"
    sections = {part.partition("\n")[0]: part.strip() for part in re.split(r"\n(?=## )", text.strip())}
    sections[f"## {suite}"] = "\n\n".join([f"## {suite}", setting, *tables(results)])
    path.write_text("\n\n".join(filter(None, sections.values())) + "\n", encoding="utf-8")
