"""Choosing the positions that show best where two policies differ.

What a turn cost as the cards lay is mostly luck. So the unseen cards are dealt again many times,
the positions are chosen in some of those worlds, and what they cost is measured in others.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from simkit.cards import TAKES, card_name, side_of
from simkit.engine import faults
from simkit.engine.scoring import final_score
from simkit.engine.state import Table
from simkit.engine.turn import make_take
from simkit.engine.turn_loop import TO_THE_END, play_on
from simkit.engine.worlds import sample_world
from simkit.errors import PolicyError
from simkit.notation.logs.writing import Dealer
from simkit.notation.model import Turn
from simkit.notation.moves import last_turn
from simkit.notation.positions.writing import position_text
from simkit.notation.telling import turn_text
from simkit.policies.players import player_of
from simkit.runs.request.spec import Cell
from simkit.runs.workers.chunk import schedule_of
from simkit.tracing.forks import EXAMPLES
from simkit_analysis.comparing.why_sums import ForkExample
from simkit_analysis.stats.spread import estimate

CANDIDATES = 8 * EXAMPLES
_FEWEST_WORLDS, _MOST_WORLDS = 48, 400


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
    trials = [_Trial(cell, fork) for fork in forks]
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


class _Trial:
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
            make_take(dealer.table, TAKES.index(take))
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
