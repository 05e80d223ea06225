"""A side's melds as cards: their names and kinds, and how plays change them."""

from collections.abc import Sequence

from simkit.cards import BLACK_THREE, JOKER_CARD, RANK_NAMES, SUIT_NAMES, TWO, side_of, suit_of
from simkit.engine.going_out import canastas_lacking, kind_lacking
from simkit.engine.melds import CLEAN_CANASTA, DIRTY_CANASTA, SAMBA, WILD_CANASTA
from simkit.engine.state import Holdings, Options, Position
from simkit.inputs.messages import counted, listed
from simkit.native.bit_sets import members
from simkit.notation.cards import ANY_SUIT, is_run, naturals, rank_in, without_suit
from simkit.notation.model import Play, Turn
from simkit.rules.ruleset import Rules

KIND_NAMES = ("clean canasta", "dirty canasta", "samba", "wild canasta")

Melds = tuple[tuple[int, ...], ...]
"""By number. One that was joined into another has no cards."""
BothMelds = tuple[Melds, Melds]
NO_MELDS: BothMelds = (), ()


def melds_of_mover(position: Position) -> Melds:
    """The moving side's melds. The suits of groups and the kinds of wild are made up."""
    side, melds = position.sides[side_of(position.seat)], []
    for number in range(side.has.laid):
        meld = side.melds[number]
        cards = members(meld.cards)
        cards += cards[:1] * (meld.naturals - len(cards)) + [JOKER_CARD] * meld.wilds
        melds.append(tuple(cards) if number in members(side.has.live) else ())
    return tuple(melds)


def after_plays(melds: Melds, *plays: Play) -> Melds:
    after = list(melds)
    for play in plays:
        if play.kind == "meld":
            after.append(play.cards)
        elif play.kind == "add":
            after[play.to] += play.cards
        else:
            after[play.to], after[play.source] = after[play.to] + after[play.source], ()
    return tuple(after)


def after_turn(melds: BothMelds, turn: Turn) -> BothMelds:
    after = after_plays(melds[side := side_of(turn.seat)], *turn.plays)
    return (melds[0], after) if side else (after, melds[1])


def meld_name(cards: Sequence[int], added: Sequence[int] = ()) -> str:
    """Name a meld: `the Qs`, `5H-9H`, `the wilds`, or `5-9` if no card shows the run's suit."""
    if not (own := naturals(cards)):
        return "the wilds"
    low, high = RANK_NAMES[rank_in(own[0])], RANK_NAMES[rank_in(own[-1])]
    suit = next((SUIT_NAMES[suit_of(card)] for card in (*own, *added) if card < ANY_SUIT), "")
    return f"the {low}s" if low == high else f"{low}{suit}-{high}{suit}"


def distinct_name(melds: Melds, number: int, rules: Options, added: Sequence[int] = ()) -> str:
    """A meld's name, with its number from 1 if another that can take a card may be meant by it."""

    def is_meant(meld: Sequence[int]) -> bool:
        is_group = bool(naturals(meld)) and not is_run(meld)
        has_room = 0 < len(meld) < (rules.largest_group if is_group else rules.canasta_size)
        return has_room and name in (meld_name(meld, added), meld_name([*map(without_suit, meld)]))

    name = meld_name(melds[number], added)
    return f"{name} #{number + 1}" if sum(map(is_meant, melds)) > 1 else name


def canasta_kind(cards: Sequence[int], rules: Options | Rules) -> str:
    """A meld's kind among `KIND_NAMES`, or nothing if it is no canasta."""
    ranks = set(map(rank_in, cards))
    if len(cards) < rules.canasta_size or ranks == {BLACK_THREE}:
        return ""
    if min(ranks) <= TWO:
        return KIND_NAMES[WILD_CANASTA if max(ranks) <= TWO else DIRTY_CANASTA]
    return KIND_NAMES[SAMBA if is_run(cards) else CLEAN_CANASTA]


def lacking_text(rules: Options, has: Holdings) -> str:
    """The canastas that a side still needs for going out: `1 samba`, or nothing."""
    kinds = [(kind_lacking(rules, has, kind), name) for kind, name in enumerate(KIND_NAMES)]
    named = listed((counted(number, name) for number, name in kinds if number), "and")
    if (total := canastas_lacking(rules, has)) == sum(number for number, _ in kinds):
        return named
    every = counted(total, "more canasta" if has.canastas else "canasta")
    return f"{every} ({named} among them)" if named else every


def side_facts(position: Position, side: int) -> list[str]:
    """A side's total, and what it needs in order to open and to go out."""
    has = position.sides[side].has
    lacking = lacking_text(position.rules, has)
    return [
        f"total {has.total:,}",
        *([f"{has.minimum} points to open"] if has.opened_turn < 0 else []),
        f"needs {lacking} to go out" if lacking else "may go out",
    ]
