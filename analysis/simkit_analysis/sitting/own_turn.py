"""A person's turn, which is built order by order and can be taken back."""

from msgspec.structs import replace

from simkit.cards import NO_CARD, TAKES, side_of
from simkit.engine.capturing import is_frozen
from simkit.engine.convert import members
from simkit.engine.plans.captures import can_capture, legal_takes
from simkit.engine.state import AFTER_TAKE, TOP, Position, Table
from simkit.engine.turn import end_turn, make_take
from simkit.errors import InputError
from simkit.inputs.messages import listed
from simkit.notation.logs.checking import reason_for
from simkit.notation.logs.reading import Turn
from simkit.notation.logs.recording import make_plays
from simkit.notation.positions.typed_turns import Order, discard_meant, play_meant


class OwnTurn:
    """It works on copies, so the deal's own table changes only once the turn is whole."""

    def __init__(self, table: Table, begun: Turn | None) -> None:
        self._start, self.table = table, table.copied()
        self.turn: Turn | None = None
        self.is_over = False
        self._become(begun)

    def _become(self, turn: Turn | None, ends: bool = False) -> None:
        table = self._start.copied()
        position = table.position
        if turn:
            make_take(table, TAKES.index(turn.take))
        if turn and position.phase == AFTER_TAKE:
            make_plays(position, turn.plays)
            if ends or not (position.hand.size or position.fault):
                end_turn(table, NO_CARD if turn.discard is None else turn.discard)
        if position.fault:
            raise InputError(reason_for(position))
        self.turn, self.table = turn, table
        self.is_over = position.turns > self._start.position.turns

    def obey(self, *orders: Order) -> None:
        """Carry out all the orders, or raise an `InputError` and leave the turn as it was."""
        if orders[1:] and orders[0].verb == "stock":
            raise InputError("a draw can't be taken back, so it must be ordered by itself")
        before = self.turn
        try:
            for order in orders:
                self._obey(order)
        except InputError:
            self._become(before)
            raise

    def _obey(self, order: Order) -> None:
        if self.is_over:
            if order.verb != "done":
                raise InputError("the turn is over before its line is")
        elif order.verb in TAKES:
            self._take(order)
        elif not self.turn:
            raise InputError("a turn begins with its take")
        elif order.verb in ("discard", "done"):
            is_done = order.verb == "done"
            card = None if is_done else discard_meant(self.table.position, order.words)
            self._become(replace(self.turn, discard=card), ends=True)
        else:
            play = play_meant(self.table.position, order)
            self._become(replace(self.turn, plays=(*self.turn.plays, play)))

    def _take(self, order: Order) -> None:
        if self.turn:
            raise InputError("you have already made this turn's take")
        start = self._start.position
        self._become(Turn(start.seat, order.verb))
        if order.words:
            self._become(Turn(start.seat, order.verb, (play_meant(self.table.position, order),)))
        if order.verb == "pile" and not can_capture(start):
            raise InputError(_why_no_capture(start))
        if order.verb == "top" and TOP not in members(legal_takes(start)):
            raise InputError("a hand of one card would have to go out, and this one can't")

    def undo(self) -> bool:
        """A draw can't be taken back, since its cards have been seen."""
        if self.turn and self.turn.plays:
            self._become(replace(self.turn, plays=self.turn.plays[:-1]))
        elif self.turn and self.turn.take in ("pile", "top"):
            self._become(None)
        else:
            return False
        return True


def _why_no_capture(position: Position) -> str:
    needs = [
        "a natural pair of the top card" if is_frozen(position) else "a play with the top card"
    ]
    if position.rules.unfrozen_needs_pair and not is_frozen(position):
        needs[0] = "a natural pair of the top card or a meld that takes it alone"
    if is_frozen(position) and position.rules.capture_with_run:
        needs[0] += " or a new run"
    if position.turn.opening:
        minimum = position.sides[side_of(position.seat)].has.minimum
        needs.append(f"an opening of {minimum} without the buried cards")
    return f"this hand can't capture. That needs {listed([*needs, 'a way to end the turn'], 'and')}"
