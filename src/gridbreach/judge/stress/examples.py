"""A small example of each problem, like those in a statement. They are our own: the judges' data is not shipped."""

from gridbreach.judge.problem import problem_named, read_cases

from .inputs import Input

# A slash stands for a line break.
_EXAMPLES = {
    "2206": ["5 6/001000/101110/000100/011101/000100", "3 5/01101/11011/10110"],
    "14442": ["5 6 1/001000/101110/000100/011101/000100", "3 5 2/01100/11010/10110"],
    "1261": ["4 3/0110/1011/1100", "2 4/01/11/10/00"],
    "9328": [
        "3/5 11/***********/..a.*$*.K$*/*.*.*A*.***/*k........*/***********/0/"
        "4 7/***.***/*$B.C$*/***c***/*******/q/"
        "3 5/**M**/N$$$P/**R**/az"
    ],
    "14497": ["2 5/2 5 1 2/0#110/0111*", "4 6/1 1 4 5/*01100/111101/011011/1011#0"],
    "1194": ["3 6/b..#.1/.#0B.#/...#..", "2 5/0.C.1/..#c."],
    "4991": ["6 4/o..x.*/.x.x../.*..../x...x*/5 3/*x.../xx.o./....*/0 0"],
    "9376": ["3/5 7/***#***/*..#..*/*#*.*#*/*$#.#$*/*******/4 5/*****/#$*$#/*#*#*/*.#.*/3 4/*$**/*#$*/****"],
    "aoc2019-18": ["###########/#c.B.@..ab#/#####A#####/#####d#####/###########"],
}


def examples(name: str) -> list[Input]:
    problem = problem_named(name)
    return [Input(tuple(read_cases(problem, text.replace("/", "\n"))), "example") for text in _EXAMPLES[name]]
