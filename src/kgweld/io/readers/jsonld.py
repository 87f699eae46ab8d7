"""Preparing JSON-LD, so that nothing is fetched and no key is dropped."""

import json
import re
from typing import Any

from kgweld.core.errors import InputError
from kgweld.io.readers.files import File
from kgweld.io.readers.limits import DEEPEST_NESTING, check_nesting

SCHEMA_ORG = r"https?://schema\.org(?:/(?:docs/jsonldcontext\.json(?:ld)?)?)?"
SCHEMA_ORG_CONTEXT = {"@vocab": "http://schema.org/", "id": "@id", "type": "@type"}


def as_self_contained(file: File, base: str) -> str:
    """The document as JSON-LD that needs no remote context.

    A key that no context defines, which the standard ignores, becomes a name under `base`.
    """
    try:
        document = json.loads(file.text())
    except RecursionError:
        check_nesting(DEEPEST_NESTING + 1, file.path)
    except json.JSONDecodeError as error:
        raise InputError(
            f"It is not valid JSON: {error.msg}", "Correct it.", file.path, error.lineno
        ) from error

    def resolved(node: Any, depth: int, is_context: bool = False) -> Any:
        check_nesting(depth, file.path)
        if isinstance(node, list):
            return [resolved(item, depth + 1, is_context) for item in node]
        if isinstance(node, dict):
            return {
                k: resolved(v, depth + 1, k in ("@context", "@import")) for k, v in node.items()
            }
        if not (is_context and isinstance(node, str)):
            return node
        if re.fullmatch(SCHEMA_ORG, node):
            return SCHEMA_ORG_CONTEXT
        raise InputError(
            f"Its context is at {node}, and kgweld fetches nothing",
            "Put that context's content in its place.",
            file.path,
        )

    return json.dumps({"@context": {"@vocab": base}, "@graph": resolved(document, 0)})
