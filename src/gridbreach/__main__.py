"""`python -m gridbreach` is the `gridbreach` command."""

from gridbreach.cli import main

# Worker processes import this module again, under another name.
if __name__ == "__main__":
    main(prog_name="gridbreach")
