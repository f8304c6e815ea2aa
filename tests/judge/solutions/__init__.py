"""Solutions that share nothing with gridbreach, each of which can be told to make a well-known mistake."""

import sys

from . import breaking, collecting, jailbreak, jumper, thief

SOLVERS = {
    **dict.fromkeys(["2206", "14442", "1261"], breaking),
    "9328": thief,
    "9376": jailbreak,
    "14497": jumper,
    **dict.fromkeys(["1194", "4991", "aoc2019-18"], collecting),
}

MISTAKES = [
    ("2206", "one-visited-flag"),
    ("2206", "start-is-goal-missed"),
    ("2206", "right-and-down-only"),
    ("2206", "breaks-only-when-stuck"),
    ("14442", "one-visited-flag"),
    ("1261", "right-and-down-only"),
    ("9328", "only-dots-are-entrances"),
    ("9328", "door-never-retried"),
    ("9328", "edge-key-not-picked-up"),
    ("9328", "keys-kept-between-cases"),
    ("9328", "doors-kept-between-cases"),
    ("14497", "steps-counted-as-jumps"),
    ("14497", "row-and-column-swapped"),
    ("1194", "keys-counted"),
    ("4991", "keys-counted"),
    ("9376", "shared-doors-counted-twice"),
    ("9376", "never-meet-in-a-door"),
    ("aoc2019-18", "keys-counted"),
    ("aoc2019-18", "doors-ignored"),
]


def answers(problem, text, *mistake):
    return list(SOLVERS[problem].answers(text, problem, *mistake))


def command(problem, *mistake):
    return [sys.executable, "-I", "-S", SOLVERS[problem].__file__, problem, *mistake]
