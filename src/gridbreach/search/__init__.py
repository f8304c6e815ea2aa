"""The questions, one to a file. Each checks its arguments, picks an engine and wraps the answer."""
