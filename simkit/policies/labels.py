"""Labels, as in `Mine=mine.py`."""

import os

from simkit.errors import InputError
from simkit.inputs.messages import quoted
from simkit.inputs.values import plain_name
from simkit.policies.policy import ROLES

MAX_LABEL_LENGTH = 200


def leading_file(text: str) -> str:
    """The path of the file that a policy's name starts with, if there is such a file."""
    pieces = text.split(":", 20)
    starts = (":".join(pieces[:count]) for count in range(len(pieces), 0, -1))
    return next(filter(os.path.isfile, starts), "")


def split_label(text: str) -> tuple[str, str]:
    """The label, if any, and the policy. An `=` in a setting or in a file's path makes none."""
    label, equals, policy = (piece.strip() for piece in text.partition("="))
    if not equals or ":" in label or "=" in leading_file(text):
        return "", text
    if plain_name(label) in (*ROLES, "network"):
        raise InputError(f"the policy {text}: a setting follows a policy, as in club:{text}")
    if not (label and policy):
        raise InputError(f"the policy {text}: a label is given as in Mine=mine.py")
    if len(label) > MAX_LABEL_LENGTH or len(label.splitlines()) > 1:
        raise InputError(
            f"the label {quoted(label)} must be one line of at most {MAX_LABEL_LENGTH} characters"
        )
    return label, policy
