"""Every example in the README, the docs and the docstrings runs, and prints what it shows."""

import doctest
import os
import pkgutil
import re
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import gridbreach as gb

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "benchmarks/results.md"]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks_of(page):
    return re.findall(r"^```(\w+)\n(.*?)^```$", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def failures_in(text, namespace, name):
    test = doctest.DocTestParser().get_doctest(text, {}, name, name, 0)
    test.globs = namespace
    return doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed


def run_command(line):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    settings = {name: value for name, value in os.environ.items() if name != "FORCE_COLOR"}
    settings |= {"PATH": path, "PYTHONIOENCODING": "utf-8"}
    return subprocess.run(
        line, shell=True, env=settings, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    ).stdout


@each_page
def test_examples(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for language, text in blocks_of(page):
        if language == "python":
            exec(compile(text, page.name, "exec"), namespace)
        elif language == "pycon":
            assert not failures_in(text, namespace, page.name)
        elif language == "console":
            for line, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
                printed = run_command(line)
                assert doctest.OutputChecker().check_output(shown, printed, FLAGS), f"$ {line}\n{printed}"


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors_of(target)


def test_every_recipe_asserts_something_and_stands_alone():
    imports, *recipes = (text for _, text in blocks_of(ROOT / "docs/recipes.md"))
    for recipe in recipes:
        assert "assert " in recipe
        exec(imports + recipe, {})


def test_docstrings():
    public, tried = {name: getattr(gb, name) for name in gb.__all__}, 0
    names = [found.name for found in pkgutil.walk_packages(gb.__path__, "gridbreach.")]
    for name in ["gridbreach", *names]:
        if not name.startswith(("gridbreach.core.", "gridbreach.__main__")):
            failed, attempted = doctest.testmod(import_module(name), extraglobs=public, optionflags=FLAGS)
            assert not failed, name
            tried += attempted
    assert tried > 20


def test_the_api_page_names_all_that_is_public():
    page = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    assert [name for name in gb.__all__ if not re.search(rf"`(gb\.)?{name}\b", page)] == []
