"""Checking XML before a parser that would take a truncated or endless document."""

import re
from xml.parsers import expat

from kgweld.errors import InputError
from kgweld.readers.files import File
from kgweld.readers.limits import check_nesting


def checked_xml(file: File) -> str:
    """The text, without a declaration of an encoding that it no longer has."""
    text, parser, depth = file.text(), expat.ParserCreate(), 0

    def enter(*_: object) -> None:
        nonlocal depth
        check_nesting(depth := depth + 1, file.path, parser.CurrentLineNumber)

    def leave(_: str) -> None:
        nonlocal depth
        depth -= 1

    parser.StartElementHandler, parser.EndElementHandler = enter, leave
    text = re.sub(r"^(\s*)<\?xml[^>]*\?>", r"\1", text)
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise InputError(
            f"It is not valid XML: {expat.ErrorString(error.code)}",
            "Correct it, or use --format if the file is in another format.",
            file.path,
            error.lineno,
        ) from error
    return text
