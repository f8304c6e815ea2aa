"""The page itself: the template with its style, scripts and data written into it."""

import html
import json
from importlib.resources import files
from string import Template

from gridbreach.pictures.scene import Scene

from .data import scene_data

_SCRIPTS = ("replay.js", "map.js", "controls.js")


def html_of(scene: Scene) -> str:
    data = json.dumps(scene_data(scene), separators=(",", ":"), allow_nan=False)
    return Template(_asset("page.html")).substitute(
        title=html.escape(scene.title or "gridbreach"),
        style=_asset("page.css"),
        # With no "<" in it, no name in the data can close the element that holds it.
        data=data.replace("<", "\\u003c"),
        script="\n".join(map(_asset, _SCRIPTS)),
    )


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
