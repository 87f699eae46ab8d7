"""The command line: it parses, calls the API and prints."""

import atexit
import gc
import sys

from kgweld.cli.commands import app
from kgweld.core.errors import InputError

YOUNG_OBJECTS = 200_000


def main() -> None:
    # The libraries make many objects that never die. Searching them would take half a second.
    gc.set_threshold(YOUNG_OBJECTS)
    atexit.register(gc.freeze)
    try:
        app(prog_name="kgweld")
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
