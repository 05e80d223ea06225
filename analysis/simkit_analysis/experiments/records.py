"""What the folders of a tuning and of a training have in common."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import msgspec

from simkit.errors import InputError
from simkit.inputs.text import read_text
from simkit.policies.policy import Policy
from simkit.runs.store.files import FolderError, resume_command

MAX_RECORD_BYTES = 200_000_000
T = TypeVar("T")


def read_json_record(path: Path, kind: type[T], format: int) -> T:
    try:
        data = msgspec.json.decode(read_text(path, MAX_RECORD_BYTES))
        if isinstance(data, dict) and data.get("format") != format:
            raise FolderError(f"{path} is not in format {format}, which this release reads.")
        return msgspec.convert(data, kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise FolderError(f"{path} is damaged: {error}.") from error


def check_trust(record: Path, policies: Sequence[Policy], trust: bool) -> None:
    if any(policy.runs_user_code for policy in policies) and not trust:
        raise InputError(
            f"{record} holds policy files, which would run with your rights. "
            "If you trust them, add --trust."
        )


def way_on(folder: Path, policies: Sequence[Policy]) -> str:
    trust = " --trust" * any(policy.runs_user_code for policy in policies)
    return f" What was finished is kept. To finish: {resume_command(folder)}{trust}"
