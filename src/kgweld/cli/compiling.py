"""Telling the user why the first run is slow."""

import sys
from contextlib import AbstractContextManager

from numba.core import event


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Prints one notice when Numba starts to compile.

    Numba sends these events only for kernels that are not in its cache.
    """

    told = False

    def on_start(self, _: object) -> None:
        if not self.told:
            self.told = True
            print(
                "Compiling kernels for this machine. Only the first run waits for this.",
                file=sys.stderr,
            )

    def on_end(self, _: object) -> None:
        pass


def announcing_compilation() -> AbstractContextManager[None]:
    return event.install_listener("numba:compile", _CompileNotice())
