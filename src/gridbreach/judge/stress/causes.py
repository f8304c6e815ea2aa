"""Recognising the usual slips, which make a program fail whatever its algorithm."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from .decoding import printed_text
from .trials import Trial

Slip = Literal["extra-output", "input-file", "missing-class", "source-encoding", "recursion"]

_MOST_SCANNED = 4 << 20
# As Python, Java and Node report a file that is not there.
_MISSING_FILE = re.compile(
    r"(?:FileNotFoundError: .*?'|ENOENT: .*?open '|(?:FileNotFound|NoSuchFile)Exception: )(.+?)(?:'| \(|$)", re.M
)
_MISSING_CLASS = re.compile(
    r"Could not find or load main class|Main method not found|can't find main\(|can't find class"
    r"|(?:ClassNotFoundException|NoClassDefFoundError): |기본 클래스 .*찾거나 로드할 수 없|기본 메소드를 찾을 수 없"
)
_BAD_ENCODING = re.compile(r"SyntaxError: (?:Non-UTF-8 code|\(unicode error\) 'utf-8')|unmappable character")
_TOO_DEEP = re.compile(r"RecursionError|StackOverflowError|Maximum call stack size exceeded")
_COMMENT = re.compile(rb"^[ \t]*(?:#|//).*", re.M)
_INPUT_FILE = re.compile(rb"""["'\0]([\w./\\:-]{0,100}?(?:in(?:put)?\w{0,20}\.txt|\w\.in))["'\0]""", re.I)
_STANDARD_INPUT = re.compile(rb"/dev/stdin")


class Cause(NamedTuple):
    """A slip, the words that take the place of the verdict, and what to do."""

    slip: Slip
    headline: str
    advice: str


_RECURSION = Cause(
    "recursion",
    "Recursion too deep: the program ran out of stack",
    "Search with a queue or a stack of your own. Or allow more depth: in Python with sys.setrecursionlimit;\n"
    "in Java and JavaScript by giving stress the source file alone, which gets a stack as large as Baekjoon's.",
)
_FAILURES_TO_START = {
    _MISSING_CLASS: Cause(
        "missing-class",
        "Missing class: Java found no class with a main method to run",
        "Baekjoon runs 'public static void main(String[] args)' in a class Main with no package line.\n"
        "Given the .java file alone, stress compiles it and runs whichever class has that method.",
    ),
    _BAD_ENCODING: Cause(
        "source-encoding",
        "Unreadable source: the file is not in the encoding that its compiler or interpreter expects",
        "Save it as UTF-8, or give stress the source file alone, which may then be in CP949.",
    ),
}


def cause_of(failure: Trial, files: Sequence[str]) -> Cause | None:
    """Return the slip behind a failure, if it is a known one. `files` may hold the program's code."""
    errors, is_example = failure.run.errors, failure.input.kind == "example"
    if failure.verdict == "crash":
        if _TOO_DEEP.search(errors):
            return _RECURSION
        for message, cause in _FAILURES_TO_START.items():
            # A program that has passed the examples can start, so it has some other fault.
            if is_example and message.search(errors):
                return cause
    if name := _opened_file(failure, files):
        remedy = "This machine has no such file; readFileSync(0) works everywhere." if name.endswith("stdin") else None
        return Cause(
            "input-file",
            f"Input from a file: the program opens {name}",
            remedy or "The judge gives the input on standard input, as stress does. Remove the line that opens it.",
        )
    if failure.verdict == "wrong" and is_example and _holds_answers(failure.run.output, failure.expected):
        return Cause(
            "extra-output",
            "Extra output: the right answer is there, but the program prints more",
            "The judge reads all of standard output. Remove any debugging lines and prompts.",
        )
    return None


def _opened_file(failure: Trial, files: Sequence[str]) -> str | None:
    """Return the name of the file that the program reads in place of its standard input."""
    if failure.run.read_input:
        return None
    if missing := _MISSING_FILE.search(failure.run.errors):
        return missing[1]
    if failure.run.errors.strip() and failure.verdict == "crash":
        return None
    # C's freopen fails without a word, and a file that is there gives the same input every time.
    for file in map(Path, files):
        with suppress(OSError):
            if file.is_file() and file.stat().st_size <= _MOST_SCANNED:
                code = _COMMENT.sub(b"", file.read_bytes())
                # Opening /dev/stdin reads the input without moving the descriptor.
                if not _STANDARD_INPUT.search(code) and (named := _INPUT_FILE.search(code)):
                    return printed_text(named[1])
    return None


def _holds_answers(output: str, expected: Sequence[int]) -> bool:
    """Tell whether the answers come in order, each alone on a line or after a label such as "answer:"."""
    numbers = (found[1] for found in re.finditer(r"^(?:.*(?:[^\W\d]|[:=>?]))?[ \t]*(-?\d+)[ \t]*$", output, re.M))
    return all(str(answer) in numbers for answer in expected)
