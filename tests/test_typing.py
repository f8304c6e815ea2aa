"""The types that the core declares are checked, and are true of the compiled module."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

from gridbreach import core

ROOT = Path(__file__).parent.parent


def test_every_name_that_the_core_declares_is_compiled():
    tree = ast.parse(Path(core.__file__).read_text(encoding="utf-8"))
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom) and node.level]
    declared = [alias.asname for node in imports for alias in node.names if alias.asname]
    assert "cheapest_path" in declared
    assert [name for name in declared if not hasattr(core._native, name)] == []


def test_mypy_rejects_a_wrong_call_into_the_core(tmp_path):
    pytest.importorskip("mypy", reason="mypy is not installed; it comes with the lint extra")
    program = tmp_path / "wrong.py"
    program.write_text('from gridbreach.core import cheapest_path\n\ncheapest_path("nonsense")\n', encoding="utf-8")
    command = [sys.executable, "-m", "mypy", "--cache-dir", tmp_path / "cache", program, "src/gridbreach/core"]
    printed = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8").stdout
    assert 'wrong.py:3: error: Argument 1 to "cheapest_path" has incompatible type "str"' in printed
