"""A game's table as the person may see it: during a turn, after another's, and at a deal's end."""

from collections import Counter
from collections.abc import Sequence

from simkit.cards import NO_CARD
from simkit.engine.convert import cards_of, counted_in, members
from simkit.engine.opening import points_to_open
from simkit.engine.plans.captures import legal_takes
from simkit.engine.state import AFTER_TAKE, NONE, PILE, STOCK, TOP, Position
from simkit.engine.stock import in_lay_down
from simkit.inputs.messages import counted, listed
from simkit.notation.cards import name_of, names
from simkit.notation.logs.scenes import Scene
from simkit.notation.melds import BothMelds
from simkit.notation.moves import drawn_from
from simkit.notation.telling import seat_titles
from simkit_analysis.coaching.saved_game import SEAT
from simkit_analysis.report.position import (
    Button,
    DrawnPosition,
    Zone,
    drawn_table,
    hand_zone,
    sorted_fan,
)
from simkit_analysis.sitting.live import LiveSitting
from simkit_cli.table.clicks import let_melds_take_cards


def _drawn(
    scene: Scene, position: Position, melds: BothMelds, own: Sequence[int], by_suit: bool
) -> DrawnPosition:
    """Draw a game's table. This alone reads the other hands, and only once the deal is over."""
    rules = scene.log.rules
    hands = [Zone("Your hand", [sorted_fan(own, by_suit)], counted(len(own), "card"))]
    for seat, title in list(enumerate(seat_titles(rules.players, SEAT)))[1:]:
        public = position.seats[seat]
        shown = scene.hand(seat) if scene.is_over else counted_in(public.known)
        hands.append(hand_zone(title, shown, public.hand_size))
    return drawn_table(position, rules, melds, hands, SEAT)


def _mark_new(drawn: DrawnPosition, melds: BothMelds, earlier: BothMelds, mark: str) -> None:
    for zone, now, then in zip((drawn.ours, drawn.theirs), melds, earlier, strict=True):
        for fan in zone.fans:
            was = Counter(*then[fan.number - 1 : fan.number])
            fan.mark(names((Counter(now[fan.number - 1]) - was).elements()), mark)


def table_after(before: Scene, after: Scene, by_suit: bool) -> DrawnPosition:
    """The table as a turn left it, with marks on its mover and on the cards that it played."""
    drawn = _drawn(after, after.table.position, after.melds, after.hand(SEAT), by_suit)
    _mark_new(drawn, after.melds, before.melds, "new played")
    [drawn.hand, *drawn.others][before.turn.seat].marks = f"moving took-{before.turn.take}"
    if before.turn.discard is not None:
        drawn.pile.fans[0].cards[-1].marks += " played"
    return drawn


def final_table(end: Scene, by_suit: bool) -> DrawnPosition:
    """The table at a deal's end, with every hand open and the new totals."""
    drawn = _drawn(end, end.table.position, end.melds, end.hand(SEAT), by_suit)
    scores = end.log.scores or (0, 0)
    for zone, total, score in zip((drawn.ours, drawn.theirs), end.log.totals, scores, strict=True):
        zone.facts = f"total {total + score:,} · {score:+,} in this deal".replace("-", "−")
    return drawn


def own_table(
    sitting: LiveSitting, left: Scene, by_suit: bool
) -> tuple[DrawnPosition, list[Button]]:
    """The table in the person's turn, and its buttons. Marks show what is new since `left`."""
    position, now = sitting.position, sitting.scenes[-1]
    drawn = _drawn(now, position, sitting.melds, cards_of(position.hand), by_suit)
    _mark_new(drawn, sitting.melds, left.melds, "new")
    (hand,), (stock,), (pile,) = drawn.hand.fans, drawn.stock.fans, drawn.pile.fans
    has_drawn = sitting.begun and sitting.begun.take == "stock"
    hand.mark(names(drawn_from(now.table) if has_drawn else [position.turn.top]), "new")
    hand.can_choose = True
    if position.phase == AFTER_TAKE:
        let_melds_take_cards(drawn.ours)
        pile.button = None if in_lay_down(position) else Button("discard", "Discard", "X")
        buttons = [Button("meld", "Meld", "M"), pile.button or Button("done", "End the turn", "X")]
        return drawn, [*buttons, Button("undo", "Undo", "U"), Button("hint", "Hint", "H")]
    legal = members(legal_takes(position))
    stock.button = Button("draw", "Draw", "D") if STOCK in legal else None
    pile.button = Button("capture", "Capture", "C")
    rare = {
        TOP: Button("top", "Take the top card", "T"),
        NONE: Button("pass", "Pass, and end the deal", "P"),
    }
    takes = [stock.button, pile.button, *(rare[take] for take in rare if take in legal)]
    return drawn, [*filter(None, takes), Button("hint", "Hint", "H")]


def prompt_in(position: Position) -> str:
    """What the person may do next."""
    if position.phase != AFTER_TAKE:
        legal = members(legal_takes(position))
        ways = {
            STOCK: "draw",
            PILE: "capture the pile",
            TOP: "take its top card",
            NONE: "pass, which ends the deal",
        }
        told = f"Your turn: {listed(ways[take] for take in legal)}."
        if position.stock_size:
            return told
        return (
            f"The stock is empty{', so a draw makes the pile a new one' * (STOCK in legal)}. {told}"
        )
    if position.turn.top != NO_CARD:
        return (
            f"Choose the {name_of(position.turn.top)} and the cards that go with it, and meld them."
        )
    if position.turn.plays and (points := points_to_open(position)):
        return f"Meld {points} points more to open, or undo."
    if in_lay_down(position):
        return "The stock is spent, so this is your last turn. Meld what you can, with no discard."
    return "Meld if you wish, and then discard one card."
