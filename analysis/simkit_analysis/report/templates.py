"""The one Jinja environment of every page, in which users' text stays text."""

import jinja2


def templates(*packages: str) -> jinja2.Environment:
    """Templates are looked for in these packages, and then among the report's own."""
    loaders = [jinja2.PackageLoader(package, ".") for package in (*packages, __package__)]
    return jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
