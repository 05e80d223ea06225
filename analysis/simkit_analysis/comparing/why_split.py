"""Splitting a comparison's margins turn by turn, and choosing the positions that show them best.

What a turn cost as the cards lay is mostly luck. So the unseen cards are dealt again many times,
the positions are chosen in some of those worlds, and what they cost is measured in others.
"""

import operator
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from simkit.cards import TAKES, card_name, side_of
from simkit.engine import faults
from simkit.engine.convert import game_of
from simkit.engine.scoring import final_score
from simkit.engine.state import Table
from simkit.engine.turn import take_cards
from simkit.engine.turn_loop import TO_THE_END, play_on
from simkit.engine.worlds import sample_world
from simkit.errors import PolicyError
from simkit.notation.logs.writing import Dealer
from simkit.notation.model import Turn
from simkit.notation.moves import last_turn
from simkit.notation.positions.writing import position_text
from simkit.notation.telling import turn_text
from simkit.policies.players import player_of
from simkit.runs.reading.folder import Run
from simkit.runs.request.requests import Progress
from simkit.runs.request.spec import Cell
from simkit.runs.workers.chunk import schedule_of
from simkit.runs.workers.jobs import Threads, local_threads
from simkit.runs.workers.pool import in_order, result_of
from simkit.tracing.forks import BUCKETS, EXAMPLES, Buckets, split_units
from simkit_analysis.comparing.tallies import PAIRED, PairedSums
from simkit_analysis.comparing.why import (
    BucketSums,
    ForkExample,
    SavedWhy,
    Split,
    leading_bucket,
)
from simkit_analysis.stats.spread import estimate

CANDIDATES = 8 * EXAMPLES
_FEWEST_WORLDS, _MOST_WORLDS = 48, 400

MOST_JOB_UNITS = 4000


class Fork(NamedTuple):
    """A turn in which the two policies differed."""

    cost: int
    """To the policy that trails, as the cards lay."""
    unit: int
    leg: int
    turn: int


def examples_of(cell: Cell, forks: Sequence[Fork], units: int, a_leads: bool) -> list[ForkExample]:
    """The forks that cost the policy that trails most on average, the costliest first."""
    worlds, sign = min(max(units // 10, _FEWEST_WORLDS), _MOST_WORLDS), -1 if a_leads else 1
    trials = [_ForkPosition(cell, fork) for fork in forks]
    for kept, keys in ((2 * EXAMPLES, range(worlds // 12)), (EXAMPLES, range(worlds // 3))):
        trials = sorted(trials, key=lambda trial: sign * sum(trial.gains(keys)))[:kept]
    examples = [trial.example(range(worlds, 2 * worlds)) for trial in trials]
    return sorted(examples, key=lambda example: sign * (example.points or 0))


def failure(cell: Cell, unit: int, cause: str) -> PolicyError:
    names = " or ".join(policy.name for policy in cell.policies)
    return PolicyError(
        f"{names} failed in deal {unit} of seed {cell.seed}, in a position that the "
        f"other policy's turns had led to: {cause}. The comparison itself is saved."
    )


class _ForkPosition:
    """The position of a fork, after any draw that both policies make."""

    def __init__(self, cell: Cell, fork: Fork) -> None:
        self._cell, self._fork = cell, fork
        self._players = players = [player_of(policy, cell.rules) for policy in cell.policies]
        self._dealer = dealer = Dealer(cell.rules, schedule_of(cell, fork.unit, cell.totals))
        positions = dealer.turns((players[fork.leg], players[1 - fork.leg]))
        self._position = next(each for each in positions if each.turns == fork.turn)
        self._turns = []
        for player in players:
            play_on(twin := dealer.table.copied(), player, player, fork.turn + 1)
            self._turns.append(last_turn(twin.position))
        if (take := self._turns[0].take) == self._turns[1].take != "pile":
            take_cards(dealer.table, TAKES.index(take))
            self._turns = [replace(turn, take="") for turn in self._turns]

    def gains(self, keys: range) -> list[int]:
        """What the first policy's turn gains over the second's in each of these worlds."""
        table, seat, second = Table.new(), self._position.seat, self._players[1]
        stream, side = table.position.streams[seat], side_of(seat)
        own_numbers, margins = self._position.streams[seat].state, []
        for key, player in ((key, player) for key in keys for player in self._players):
            sample_world(table, self._position, key)
            stream.state = own_numbers  # so that a policy that uses them makes the same turn
            try:
                is_legal = play_on(table, player, player, self._fork.turn + 1)
                is_legal = is_legal and play_on(table, second, second, TO_THE_END)
            except Exception as error:  # whatever a user's compiled code raises
                cause = f"{type(error).__name__}: {error}"
                raise failure(self._cell, self._fork.unit, cause) from error
            if not is_legal:
                raise failure(self._cell, self._fork.unit, faults.REASONS[table.position.fault])
            margins.append(final_score(table, side) - final_score(table, 1 - side))
        gains: list[int] = np.subtract(margins[::2], margins[1::2]).tolist()
        return gains

    def example(self, keys: range) -> ForkExample:
        (a, b), (_, unit, leg, turn) = self._turns, self._fork
        position = position_text(self._position, self._cell.rules)
        texts = turn_text(self._position, a), turn_text(self._position, b)
        value, low, high = estimate(self.gains(keys)).finite()
        cards = _own_cards(a, b), _own_cards(b, a)
        return ForkExample(unit, leg, turn, position, *texts, round(value), low, high, cards)


def _own_cards(turn: Turn, other: Turn) -> list[str]:
    """The cards that one turn tables or discards, and the other doesn't."""
    own, others = (Counter(c for play in each.plays for c in play.cards) for each in (turn, other))
    cards = [*(own - others).elements()]
    if own == others and turn.discard == other.discard:  # the same cards, in other melds
        cards = [card for play in turn.plays if play not in other.plays for card in play.cards]
    elif turn.discard is not None and turn.discard != other.discard:
        cards.append(turn.discard)
    return [*map(card_name, cards)]


def split_margins(run: Run, threads: int | None, progress: Progress | None) -> None:
    """Play every pair again, with each differing turn both ways. The folder is locked."""
    jobs = [
        (number, start, min(start + step, units))
        for number, units in enumerate(run.units_played)
        for step in [min(units // 32 + 1, MOST_JOB_UNITS)]
        for start in range(0, units, step)
    ]
    sums = [[[0] * 5 for _ in BUCKETS] for _ in run.cells]
    places: list[list[list[Fork]]] = [[[] for _ in BUCKETS] for _ in run.cells]
    done, tallies = 0, run.tallies(PAIRED)
    totals = [
        PairedSums(tallies[n], cell).margin().moments.total for n, cell in enumerate(run.cells)
    ]
    if progress:
        progress(0, sum(run.units_played))
    with local_threads(threads, run.cells) as pool:
        futures = (
            pool.submit(_split, run.cells[cell], start, stop, totals[cell] > 0, pool)
            for cell, start, stop in jobs
        )
        for (cell, start, stop), buckets in zip(
            jobs, in_order(futures, lambda: 2 * pool.count), strict=True
        ):
            for number, (own, found) in enumerate(zip(sums[cell], places[cell], strict=True)):
                bucket = buckets.each[number]
                new = bucket.points, bucket.point_squares, bucket.forks, bucket.fork_squares
                own[:] = map(operator.add, own, (*new, bucket.turns))
                seen = (bucket.examples[place] for place in range(EXAMPLES))
                found += (Fork(e.cost, e.unit, e.leg, e.turn) for e in seen if e.cost)
                found[:] = sorted(found, key=lambda fork: -fork.cost)[:CANDIDATES]
            done += stop - start
            if progress:
                progress(done, sum(run.units_played))
        each = zip(run.cells, sums, places, totals, run.units_played, strict=True)
        splits = [*map(result_of, [pool.submit(_checked, *given) for given in each])]
        SavedWhy(run.spec.seed, run.units_played, splits).sealed().save(run.path)


def _split(cell: Cell, start: int, stop: int, a_leads: bool, pool: Threads) -> Buckets:
    schedule, buckets = schedule_of(cell, start, cell.totals), Buckets.new()
    schedule.stop, buckets.a_leads = stop, a_leads
    a, b = (player_of(policy, cell.rules) for policy in cell.policies)
    with pool.halt.table() as table:
        try:
            cause = faults.REASONS[split_units(table, game_of(cell.rules), schedule, a, b, buckets)]
        except Exception as error:  # whatever a user's compiled code raises
            cause = f"{type(error).__name__}: {error}"
    if cause:
        raise failure(cell, schedule.unit, cause)
    return buckets


def _checked(
    cell: Cell, sums: list[list[int]], places: list[list[Fork]], total: int, units: int
) -> Split:
    buckets = [BucketSums(*name, *own) for name, own in zip(BUCKETS, sums, strict=True)]
    if sum(bucket.points for bucket in buckets if bucket.by == "decision") != total:
        names = " or ".join(policy.name for policy in cell.policies)
        raise PolicyError(
            f"The turns don't add up to the margin, so {names} doesn't repeat itself. "
            "`simkit policies check` can say why. The comparison itself is saved."
        )
    leading = leading_bucket(buckets)
    found = places[buckets.index(leading)] if leading else []
    return Split(buckets, examples_of(cell, found, units, total > 0))
