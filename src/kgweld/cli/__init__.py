"""The command line: it parses, calls the API and prints."""

import sys

from kgweld.cli.commands import app
from kgweld.errors import InputError


def main() -> None:
    try:
        app(prog_name="kgweld")
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
