"""Each kind of answer as a panel."""
