from pathlib import Path

import pytest

import gridbreach as gb


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file in an empty working folder, and returns its name."""
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return write


@pytest.fixture
def read(write):
    """Writes a level and a legend made of some sections, and loads them."""

    def read(name, content, *sections, level=None):
        legend = write("legend.toml", "".join(sections)) if sections else None
        return gb.load(write(name, content), legend, level)

    return read
