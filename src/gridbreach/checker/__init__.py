"""The level checker: can it be won, can it be lost, can it be skipped."""
