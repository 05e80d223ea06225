"""Finishing a folder of any kind."""

from pathlib import Path
from typing import Any

from simkit.errors import InputError
from simkit.inputs.shells import command_line
from simkit.runs.playing.resuming import Resumption
from simkit.runs.request.requests import as_function
from simkit.store.kinds import FolderKind
from simkit_analysis.kinds import all_kinds, record_in


class _AnyResumption(Resumption[Any]):
    """Finish, mend or extend a folder, as `simkit resume` does.

    A run, a comparison or a sweep gives its `Run`, and any other work its command's result.
    `deals` or `matches` is the new total for each cell. `trust` allows the policy files kept in
    the folder to be run.
    """

    @property
    def kind(self) -> FolderKind:
        record = record_in(path := Path(self.folder))
        if not (kind := all_kinds()[record.kind_name]).finish:
            table = command_line("simkit", "table", path)
            raise InputError(f"{path} holds a {record.NOUN}. To go on with it: {table}")
        return kind


resume = as_function(_AnyResumption)
