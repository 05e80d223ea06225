"""A side's melds as lists of cards, which follow the plays that are made on them."""

from collections.abc import Collection, Iterable, Iterator

from simkit.cards import BLACK_THREE, JOKER_CARD, TWO, card_name, rank_of, side_of
from simkit.engine.convert import members
from simkit.engine.going_out import kind_lacking
from simkit.engine.melds import CLEAN_CANASTA, DIRTY_CANASTA, SAMBA, WILD_CANASTA
from simkit.engine.state import Holdings, Options, Position
from simkit.inputs.messages import counted
from simkit.notation.logs.reading import Play
from simkit.rules.ruleset import Rules

KIND_NAMES = ("clean canasta", "dirty canasta", "samba", "wild canasta")


def meld_name(cards: list[int], bare: Collection[int] = ()) -> str:
    """`the Qs`, `5H-9H` or `the wilds`. A run of nothing but `bare` cards is `5-9`."""
    naturals = sorted(card for card in cards if rank_of(card) > TWO)
    if not naturals:
        return "the wilds"
    low, high = card_name(naturals[0]), card_name(naturals[-1])
    if not _is_run(cards):
        return f"the {low[:-1]}s"
    return f"{low[:-1]}-{high[:-1]}" if all(card in bare for card in cards) else f"{low}-{high}"


def canasta_kind(cards: list[int], rules: Options | Rules) -> str:
    """One of `KIND_NAMES`, or nothing for a meld that is no canasta."""
    ranks = set(map(rank_of, cards))
    if len(cards) < rules.canasta_size or ranks == {BLACK_THREE}:
        return ""
    if min(ranks) <= TWO:
        return KIND_NAMES[WILD_CANASTA if max(ranks) <= TWO else DIRTY_CANASTA]
    return KIND_NAMES[SAMBA if _is_run(cards) else CLEAN_CANASTA]


def lacking_text(rules: Options, has: Holdings) -> str:
    """The kinds of canasta that a side still needs for going out: `1 samba`, or nothing."""
    lacking = ((kind_lacking(rules, has, kind), name) for kind, name in enumerate(KIND_NAMES))
    return " and ".join(counted(number, name) for number, name in lacking if number)


def side_facts(position: Position, side: int) -> list[str]:
    has = position.sides[side].has
    facts = [
        f"total {has.total:,}",
        counted(has.canastas, "canasta"),
        counted(has.red_threes, "red three"),
    ]
    if has.opened_turn < 0:
        facts.append(f"{has.minimum} points to open")
    if lacking := lacking_text(position.rules, has):
        facts.append(f"needs {lacking} to go out")
    return facts


def _has_room(cards: list[int], rules: Options) -> bool:
    is_group = len({rank_of(card) for card in cards if rank_of(card) > TWO}) == 1
    return len(cards) < (rules.largest_group if is_group else rules.canasta_size)


def _is_run(cards: list[int]) -> bool:
    return len({rank_of(card) for card in cards if rank_of(card) > TWO}) > 1


class TabledMelds:
    """By number. One that was joined into another has no cards."""

    def __init__(self, melds: Iterable[list[int]] = ()) -> None:
        self.cards = [list(meld) for meld in melds]

    @classmethod
    def of_mover(cls, position: Position) -> "TabledMelds":
        """A position keeps no suits of groups and no kinds of wild, so those are made up."""
        side, melds = position.sides[side_of(position.seat)], cls()
        for number in range(side.has.laid):
            meld = side.melds[number]
            cards = members(meld.cards)
            cards += cards[:1] * (meld.naturals - len(cards)) + [JOKER_CARD] * meld.wilds
            melds.cards.append(cards if number in members(side.has.live) else [])
        return melds

    def __iter__(self) -> Iterator[list[int]]:
        return filter(None, self.cards)

    def make(self, play: Play) -> int:
        """Returns the number of the meld that grew."""
        if play.kind == "meld":
            self.cards.append(list(play.cards))
            return len(self.cards) - 1
        if play.kind == "join":
            self.cards[play.to] += self.cards[play.source]
            self.cards[play.source] = []
        else:
            self.cards[play.to] += play.cards
        return play.to

    def name(self, number: int, rules: Options, bare: Collection[int] = ()) -> str:
        """With its number from 1, if another that can take a card has the same name."""
        name = meld_name(self.cards[number], bare)
        twins = [
            meld
            for meld in self
            if name in (meld_name(meld), meld_name(meld, meld)) and _has_room(meld, rules)
        ]
        return f"{name} #{number + 1}" if len(twins) > 1 else name


BothMelds = tuple[TabledMelds, TabledMelds]
