"""A run of some benchmark suites replaces their sections of the results file, and nothing else."""

from importlib import import_module
from pathlib import Path

import pytest


@pytest.fixture
def benchmarks(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent.parent)
    import_module("benchmarks.results")
    return import_module("benchmarks")


@pytest.mark.parametrize("exists", [False, True])
def test_a_section_has_its_setting_every_map_and_every_fact(benchmarks, tmp_path, exists):
    measure, path = benchmarks.measure, tmp_path / "results.md"
    if exists:
        path.touch()
    row = measure.Row("Route", [measure.Heat("open", 0.001, "tcod", 0.008), measure.Heat("maze", 1, "scipy", 2)])
    benchmarks.results.record(path, "route", "A machine.", [measure.Fact("Memory", "3 MB"), row])
    assert path.read_text(encoding="utf-8").removeprefix("# Benchmark results\n\n").splitlines() == [
        "## route",
        "",
        "A machine.",
        "",
        "| Workload | Map | gridbreach | Fastest peer | Its time | Ratio |",
        "| --- | --- | --- | --- | --- | --- |",
        "| Route | maze | 1 s | scipy | 2 s | 2.0× |",
        "|  | open | 1 ms | tcod | 8 ms | 8.0× |",
        "",
        "| Figure | Measured |",
        "| --- | --- |",
        "| Memory | 3 MB |",
    ]


def test_only_the_suites_that_ran_are_replaced(benchmarks, tmp_path):
    path = tmp_path / "results.md"
    path.write_text("# Results\n\nNotes.\n\n## field\n\nOld.\n\n## fields\n\nKept: 2×\n", encoding="utf-8")
    for suite in ("waves", "field", "waves"):
        benchmarks.results.record(path, suite, "New.", [])
    expected = "# Results\n\nNotes.\n\n## field\n\nNew.\n\n## fields\n\nKept: 2×\n\n## waves\n\nNew.\n"
    assert path.read_text(encoding="utf-8") == expected
