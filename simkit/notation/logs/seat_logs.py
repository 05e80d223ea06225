"""A seat's log: a deal as one player saw it.

The engine needs whole tables, so the cards that the seat never saw are made up, and are swapped
for the real ones as the other seats show them. Nothing that the seat knows depends on them.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from simkit.cards import ACE, NO_CARD, TAKES, all_cards, card_name
from simkit.engine import faults
from simkit.engine.convert import cards_of, counted_in, fill, listed
from simkit.engine.pack.cardsets import put
from simkit.engine.state import AFTER_TAKE, OVER, Table
from simkit.engine.stock import can_renew, stock_is_public
from simkit.engine.turn import end_turn, make_take
from simkit.errors import InputError
from simkit.notation.cards import cards_line, is_red_three
from simkit.notation.logs.checking import IllegalDealError, dealt_table, tables_of
from simkit.notation.model import DealLog, Turn
from simkit.notation.moves import drawn_from, make_plays, reason_for

_ANY_CARD = 4 * ACE


def _red_threes(cards: Iterable[int]) -> list[int]:
    return list(filter(is_red_three, cards))


def tables_seen(log: DealLog) -> Iterator[Table]:
    """The tables of a log of either kind, as `tables_of` gives them. Raises `IllegalDealError`."""
    return tables_of(log) if log.seat is None else SeatFollower(log, log.seat).tables()


def check_seat(log: DealLog, seat: int) -> None:
    if not 0 <= seat < log.rules.players:
        raise InputError(f"the seats are 0 to {log.rules.players - 1}, not {seat}")
    if log.seat not in (None, seat):
        raise InputError(f"this log holds only what seat {log.seat} saw")


def as_seen_by(log: DealLog, seat: int) -> DealLog:
    check_seat(log, seat)
    if log.seat is not None:
        return log
    turns = []
    for turn, table in zip([*log.turns, None], [t.copied() for t in tables_of(log)], strict=True):
        if turn:
            drew = drawn_from(table) if turn.take == "stock" else []
            turns.append(
                replace(turn, drew=tuple(drew if turn.seat == seat else _red_threes(drew)))
            )
    players, stock = log.rules.players, iter(log.stock)
    received = [list(hand) for hand in log.hands]
    for step in range(players):
        cards = received[(log.first + step) % players]
        while len(cards) - len(_red_threes(cards)) < log.rules.hand_size:
            cards.append(next(stock))
    return replace(
        log,
        seat=seat,
        hands=tuple(hand if each == seat else () for each, hand in enumerate(log.hands)),
        stock=(),
        reshuffled=None,
        red_threes=tuple(tuple(_red_threes(cards)) for cards in received),
        replacements=tuple(received[seat][log.rules.hand_size :]),
        turns=tuple(turns),
    )


def _made_up_deal(log: DealLog, seat: int) -> DealLog:
    rules, size = log.rules, log.rules.hand_size
    if len(log.hands) != rules.players or len(log.red_threes) > rules.players:
        raise IllegalDealError(None, f"hands and red_threes need an item for {rules.players} seats")
    received = [list(cards) for cards in (*log.red_threes, *[()] * rules.players)][: rules.players]
    own = [*log.hands[seat], *log.replacements]
    if received[seat] and Counter(received[seat]) != Counter(_red_threes(own)):
        raise IllegalDealError(None, f"red_threes of seat {seat} are not those that it was dealt")
    if any(cards != _red_threes(cards) for cards in received):
        raise IllegalDealError(None, "red_threes may hold only 3D and 3H")
    if len(log.hands[seat]) != size:
        raise IllegalDealError(
            None, f"seat {seat} is dealt {len(log.hands[seat])} cards, not {size}"
        )
    if len(own) - len(_red_threes(own)) != size or _red_threes(log.replacements[-1:]):
        reason = f"replacements must list one card for each red three that seat {seat} laid out"
        raise IllegalDealError(None, reason)
    received[seat] = own
    left = Counter(all_cards(rules.decks, rules.jokers))
    for card in [*log.pile, *(card for cards in received for card in cards)]:
        left[card] -= 1
        if left[card] < 0:
            raise IllegalDealError(
                None, f"{card_name(card)} is dealt more often than the game has it"
            )
    rest = sorted(left.elements())
    for other in set(range(rules.players)) - {seat}:
        received[other] += [rest.pop() for _ in range(size)]
    order = [(log.first + step) % rules.players for step in range(rules.players)]
    stock = [*(card for each in order for card in received[each][size:]), *rest]
    return replace(log, hands=tuple(tuple(cards[:size]) for cards in received), stock=tuple(stock))


class SeatFollower:
    """Follows a seat's log. Its messages use any `names` of the seats."""

    def __init__(self, log: DealLog, seat: int, names: Sequence[str] = ()) -> None:
        self._log, self._seat = log, seat
        self._names = names or [f"seat {each}" for each in range(log.rules.players)]
        self.table, self._number = dealt_table(_made_up_deal(log, seat)), 0
        self._shuffled: Counter[int] = Counter()  # seen drawn from a shuffled pile

    def tables(self) -> Iterator[Table]:
        for turn in self._log.turns:
            self.prepare(turn)
            yield self.table
            self.play(turn)
        yield self.table

    def prepare(self, turn: Turn) -> None:
        """Put what is drawn on top of the stock. The rest of the turn need not be known yet."""
        position = self.table.position
        if position.phase == OVER or turn.seat != position.seat:
            position.fault = faults.DEAL_OVER if position.phase == OVER else faults.WRONG_SEAT
            raise self._illegal(reason_for(position, turn))
        if turn.take == "stock":
            self._arrange_stock(turn)
        elif turn.drew:
            raise self._illegal(f"{card_name(turn.drew[0])} is drawn in a turn with no draw")

    def _illegal(self, reason: str) -> IllegalDealError:
        return IllegalDealError(self._number, reason)

    def unseen(self) -> Counter[int]:
        position = self.table.position
        own = position.hand if position.seat == self._seat else self.table.hands[self._seat]
        unseen = Counter(counted_in(position.hidden) + counted_in(position.seats[self._seat].known))
        return unseen - Counter(cards_of(own))

    def _arrange_stock(self, turn: Turn) -> None:
        table, position, drew = self.table, self.table.position, list(turn.drew)
        is_own, size, unseen = turn.seat == self._seat, position.stock_size, self.unseen()
        if not is_own and drew != _red_threes(drew):
            raise self._illegal(
                f"{self._names[self._seat]} can't have seen the draw {cards_line(drew)}"
            )
        if not stock_is_public(position):
            threes = Counter(_red_threes(unseen.elements()))
            if is_own and not drew and size:
                raise self._illegal("`drew` must list the cards that were drawn")
            renews = can_renew(position) and size - threes.total() < position.rules.draw
            top = drew[:size] if is_own or not renews else list((Counter(drew) & threes).elements())
            for card in Counter(top) - unseen:
                raise self._illegal(f"{card_name(card)} is drawn, but every copy is elsewhere")
            under = list((threes - Counter(top)).elements())
            if len(top) + len(under) > size:
                name = card_name([*under, *top][0])
                raise self._illegal(f"the stock's last {size} cards must include {name}")
            fill(table.stock, [*under, *[_ANY_CARD] * (size - len(top) - len(under)), *top[::-1]])
            self._arrange_renewal(Counter(drew) - Counter(top))
        came = drawn_from(table)
        seen = came if is_own else _red_threes(came)
        if Counter(seen) != Counter(drew) and (drew or not stock_is_public(position)):
            raise self._illegal(self._wrong_draw(drew, came, is_own))

    def _arrange_renewal(self, drawn: Counter[int]) -> None:
        """Put the drawn cards on top, in case the pile is shuffled during this draw."""
        pile = Counter(listed(self.table.position.pile))
        first = sorted((drawn & pile).elements(), reverse=True)
        fill(self.table.reshuffled, [*sorted((pile - drawn).elements()), *first])

    def _wrong_draw(self, drew: list[int], came: list[int], is_own: bool) -> str:
        listed_cards, position = cards_line(drew) or "no red three", self.table.position
        if is_own and not stock_is_public(position) and position.stock_size >= len(came):
            return (
                f"the draw has {listed_cards}, but a draw is {position.rules.draw} and one more "
                "card for each red three"
            )
        brings = cards_line(came if is_own else _red_threes(came)) or "no red three"
        return f"the draw has {listed_cards}, but the stock brings {brings}"

    def play(self, turn: Turn) -> None:
        table, position = self.table, self.table.position
        was_shuffled = position.renewed and not stock_is_public(position)
        make_take(table, TAKES.index(turn.take))
        if was_shuffled:
            self._shuffled += Counter(turn.drew)
            for card in self._shuffled - Counter(listed(position.turned)):
                raise self._illegal(f"{card_name(card)} is drawn, but was not in the shuffled pile")
        if position.phase == AFTER_TAKE and turn.seat == self._seat:
            _finish(table, turn)
        elif position.phase == AFTER_TAKE:
            self._finish_unseen(turn)
        elif not position.fault and (turn.plays or turn.discard is not None):
            position.fault = faults.TURN_IS_OVER
        if position.fault:
            raise self._illegal(reason_for(position, turn))
        self._number += 1

    def _finish_unseen(self, turn: Turn) -> None:
        """Try the turn, put the card that it lacks into the hand, and try again."""
        position, unseen, shown = self.table.position, self.unseen(), Counter[int]()
        known = counted_in(position.seats[turn.seat].known)
        secret = position.hand.size - len(known)
        while True:
            spare = sorted((unseen - shown).elements(), reverse=True)[: secret - shown.total()]
            trial = self.table.copied()
            trial.position.hand.memory[:] = 0
            for card in [*known, *shown.elements(), *spare]:
                put(trial.position.hand, card)
            _finish(trial, turn)
            card = trial.position.lacking
            if trial.position.fault != faults.NOT_IN_HAND:
                self.table.memory[:] = trial.memory
                return
            shown[card] += 1
            if shown[card] > unseen[card] or shown.total() > secret or _red_threes([card]):
                why = (
                    "every copy is elsewhere" if shown[card] > unseen[card] else "it can't hold it"
                )
                raise self._illegal(f"{self._names[turn.seat]} plays {card_name(card)}, but {why}")


def _finish(table: Table, turn: Turn) -> None:
    make_plays(table.position, turn.plays)
    end_turn(table, NO_CARD if turn.discard is None else turn.discard)
