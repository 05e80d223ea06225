"""The templates of the pages that draw a card table."""

import jinja2

from simkit_analysis.document.page import environment


def templates(*packages: str) -> jinja2.Environment:
    """An environment with the templates of these packages, and with `position.html`."""
    return environment(*packages, __package__)
