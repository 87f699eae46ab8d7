"""HTML pages, from the templates that ship in the package."""

from importlib.resources import files
from typing import Any

from jinja2 import Environment, StrictUndefined


def asset(package: str, name: str) -> str:
    return (files(package) / name).read_text("utf-8")


def render_page(package: str, **values: Any) -> str:
    """Fill in the package's `page.html`. Values are escaped unless the template marks them safe."""
    environment = Environment(autoescape=True, undefined=StrictUndefined)
    return environment.from_string(asset(package, "page.html")).render(values)
