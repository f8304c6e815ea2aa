"""The stress tester: finds a valid input on which somebody's program is wrong, or too slow.

`sources` turns what the user named into a command, which `process` runs within limits. `trials` compares what it
printed with our answer. `run` gives it three kinds of input, and stops at the first that fails:

1. The problem's `examples`.
2. Small `inputs`, which an `InputSpec` keeps valid. `shrink` cuts down one that fails.
3. The `worst_cases` for the usual slow ideas, at sizes up to the judge's. `scaling` sets their time limits.

`causes` recognises the usual slips behind a failure, and `report` puts the outcome into words.
"""
