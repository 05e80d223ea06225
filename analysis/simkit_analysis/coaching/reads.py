"""What the other seats probably hold."""

from collections.abc import Sequence

import msgspec

from simkit.cards import ACE, FOUR, JOKER, RANK_NAMES, TWO
from simkit.inputs.messages import listed
from simkit.judging.judge import Judge
from simkit_analysis.coaching.screening import over_worlds
from simkit_analysis.tables.numbers import plus_minus

WORLDS = 4096
WILD, TOLD = "a wild", 3
_PAIRS = {f"a pair of {RANK_NAMES[rank]}s": rank for rank in range(FOUR, ACE + 1)}


class Read(msgspec.Struct, frozen=True):
    """The chance that a seat `holds` something. Seat 1 is the next player."""

    seat: int
    holds: str
    chance: float
    low: float
    high: float


def reads_of(judge: Judge) -> list[Read]:
    """What each other seat may hold, the likeliest first."""
    held, players, reads = judge.held(WORLDS), judge.coach.rules.players, []
    for step in range(1, players):
        counts = held[:, (judge.position.seat + step) % players]
        found = {holds: counts[:, rank] >= 2 for holds, rank in _PAIRS.items()}
        found[WILD] = counts[:, JOKER] + counts[:, TWO] > 0
        for holds, worlds in found.items():
            chance, low, high = over_worlds(worlds.astype(float))
            reads.append(Read(step, holds, chance, max(low, 0), min(high, 1)))
    return sorted(reads, key=lambda read: (read.seat, -read.chance))


def reads_text(reads: Sequence[Read]) -> str:
    """A sentence on what the next player probably holds."""

    def told(read: Read) -> str:
        return plus_minus(read.chance, read.high - read.chance, percent=True)

    own = [read for read in reads if read.seat == 1]
    pairs = [read for read in own if read.holds != WILD and read.chance][:TOLD]
    wild = next(read for read in own if read.holds == WILD)
    named = listed((f"{RANK_NAMES[_PAIRS[read.holds]]}s ({told(read)})" for read in pairs), "and")
    start = (
        f"The next player's likeliest pairs are {named}" if pairs else "The next player has no pair"
    )
    return f"{start}, and the chance of a wild is {told(wild)}."
