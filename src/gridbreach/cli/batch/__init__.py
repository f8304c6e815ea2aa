"""`check` over many levels: the job for each, the workers that run it, and what is printed."""
