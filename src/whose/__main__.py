"""`python -m whose`, for where the `whose` command is not on the path."""

from whose.interfaces.cli import main

main(prog_name="whose")
