"""A plain run: one game and one pair of policies."""

from dataclasses import dataclass

from simkit.errors import InputError
from simkit.runs.playing.runner import play_request
from simkit.runs.reading.folder import Run
from simkit.runs.request.requests import Policies, RunFolderRequest, as_function
from simkit.runs.request.spec import Cell, RunSpec
from simkit.strategies import library


@dataclass(frozen=True)
class RunRequest(RunFolderRequest[Run]):
    """Play deals or whole matches into a run folder, as `simkit run` does.

    One policy plays both sides, and two play side 0 and side 1. `rules` holds changes to the
    game's options. `summary_only` keeps a report's tallies in place of rows.
    """

    NAME, DEALS = "run", 100_000
    policies: Policies | None = None

    def carry_out(self) -> Run:
        named = library.DEFAULT if self.policies is None else self.policies
        sides = self.loaded(named, self.in_force)
        if len(sides) not in (1, 2):
            raise InputError(
                f"A run takes one policy or two, not {len(sides)}. `simkit compare` takes more."
            )
        pair, matches = (sides[0], sides[-1]), self.matches is not None
        cell = Cell(self.in_force, pair, self.chosen_seed, 1, matches, self.starting_totals)
        spec = RunSpec("run", (cell,), (self.units,), title=self.title)
        return play_request(self, spec, policies=sides)


run = as_function(RunRequest)
