"""Doing a little of each job once, so that all of it is compiled before the first click."""

import tempfile
from pathlib import Path

from simkit import defaults
from simkit.engine.turn_loop import play_on
from simkit.inputs.messages import Problems
from simkit.native import ahead
from simkit.native.jit import compile_together
from simkit.notation.model import Order
from simkit.notation.positions.position_file import parse_position
from simkit.notation.positions.versions import known_position
from simkit.policies.players import code_of
from simkit.policies.shipped import built_in_policy
from simkit.rules.ruleset import preset_rules
from simkit_analysis.coaching.review import review
from simkit_analysis.coaching.screening import MIN_WORLDS
from simkit_analysis.sitting.live import sit_down
from simkit_analysis.sitting.play import SittingRequest
from simkit_cli.table.session import BackgroundJob

_POSITION = 'game = "manzana"\nhand = "8 8 K K 5 J 2"\npile = "8"\ntheir_melds = ["Q Q Q"]'
_HINTS, _REVIEWS = 0.7, 0.9  # how much of the time has gone when these are begun


def warm_up(job: BackgroundJob[None]) -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        job.report("the rules and the computer players", 0)
        rules = preset_rules("manzana")
        parts = built_in_policy(defaults.COMPUTER_PLAYER, rules).parts.items()
        compile_together([play_on, *(code_of(role, part)[0] for role, part in parts)])
        saved = SittingRequest(rules, seed=1).new_game()
        with sit_down(saved, Path(scratch, "game")) as sitting:
            list(sitting.play_on())
            sitting.apply(Order("stock"))
            job.report("hints", _HINTS)
            sitting.follow(sitting.hint())
            list(sitting.play_on())
        job.report("advice and reviews", _REVIEWS)
        known_position(parse_position(_POSITION), Problems())
        list(review(sitting.folder, seat=0, worlds=MIN_WORLDS, threads=1))


def is_compiling() -> bool:
    return ahead.status.has_compiled


def share(job: BackgroundJob[None]) -> float:
    """How much of the wait is over. Most is for the engine, whose compile tells its progress."""
    return job.share or _HINTS * ahead.status.share


def is_ready(job: BackgroundJob[None]) -> bool:
    """Whether the table may be shown. Code that is only loaded need not be waited for."""
    return job.is_done or (job.share >= _HINTS and not is_compiling())
