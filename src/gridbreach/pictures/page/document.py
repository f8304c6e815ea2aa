"""The page itself: the template with its style, scripts and data written into it."""

import html
import re
from collections.abc import Iterable
from importlib.resources import files
from string import Template

from gridbreach.pictures.scene import Scene

from .data import json_text, packed_scene, theme

_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+\.js)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def html_of(scene: Scene) -> str:
    sentences = [scene.summary, *(panel.summary for panel in scene.panels)]
    return document(scene.title, sentences, packed_scene(scene), "picture.js")


def document(
    title: str, sentences: Iterable[str], data: object, script: str, *, sidebar: str = "", style: str = ""
) -> str:
    """Return a page that runs `script` on `data`.

    sentences: what a reader sees where scripts do not run.
    sidebar, style: more markup, and more CSS.
    """
    return Template(asset("page.html")).substitute(
        title=html.escape(title or "gridbreach"),
        style=asset("page.css") + style,
        sentences="".join(f"<p>{html.escape(sentence)}</p>" for sentence in sentences if sentence),
        sidebar=sidebar,
        theme=json_text(theme()),
        data=json_text(data),
        script=_bundled(script, set()),
    )


def asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _bundled(module: str, included: set[str]) -> str:
    """Return a module's code after that of the modules it imports. They then share one scope."""
    if module in included:
        return ""
    included.add(module)
    source = asset(f"scripts/{module}")
    imported = [_bundled(name, included) for name in _IMPORT.findall(source)]
    return "".join(imported) + _EXPORT.sub("", _IMPORT.sub("", source))
