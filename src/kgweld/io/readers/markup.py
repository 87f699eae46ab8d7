"""XML, checked as it is read."""

import io
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, iterparse
from xml.parsers.expat import ErrorString

from kgweld.core.errors import InputError
from kgweld.io.readers.files import File
from kgweld.io.readers.limits import DEEPEST_NESTING, check_nesting


def decoded_xml(file: File) -> str:
    """The file's text without its XML declaration, whose encoding no longer applies."""
    return re.sub(r"^(\s*)<\?xml[^>]*\?>", r"\1", file.text())


def elements(text: str, file: File) -> Iterator[tuple[Element, list[Element]]]:
    """Yield each element once it is complete, with its ancestors."""
    opened: list[Element] = []
    try:
        for event, element in iterparse(io.StringIO(text), ("start", "end")):
            if event == "end":
                yield opened.pop(), opened
                continue
            opened.append(element)
            if len(opened) > DEEPEST_NESTING:
                check_nesting(len(opened), file.path)
    except ParseError as error:
        raise InputError(
            f"It is not valid XML: {ErrorString(error.code)}",
            "Correct it, or use --format if the file is in another format.",
            file.path,
            error.position[0],
        ) from error
