"""The stress tester: finds a small valid input on which somebody's program differs from our answer.

An `InputSpec` says what the valid inputs of a problem are. `inputs` puts them in order, the smallest first and
then awkward random ones. A `Program` is run on each, `trials` compares what it printed, and `shrink` cuts
down the first input that fails. `stress_test` joins these under one clock.
"""
