"""Recording a real deal by clicking, from one's own seat."""

from functools import reduce
from pathlib import Path
from typing import Any

from simkit.cards import side_of
from simkit.engine.convert import cards_of, counted_in, listed
from simkit.errors import InputError
from simkit.inputs.messages import naming
from simkit.inputs.values import parse_integer, parse_name
from simkit.notation.cards import MOST_CARDS, cards_line
from simkit.notation.melds import NO_MELDS, BothMelds, after_turn, distinct_name
from simkit.notation.positions.sizes import read_count
from simkit.notation.records.guesses import PILE, TABLE
from simkit.notation.records.lines import MAX_RECORD_SIZE, typed_deals
from simkit.rules.ruleset import parse_totals
from simkit_analysis.report.position import (
    Button,
    DrawnPosition,
    Fan,
    drawn_position,
    drawn_table,
    face,
    hand_zone,
)
from simkit_analysis.sitting.position_draft import PositionDraft
from simkit_analysis.sitting.record_draft import START, RecordDraft
from simkit_analysis.sitting.saved_drafts import SavedRecordDraft
from simkit_cli.table.clicks import (
    clicked_orders,
    let_cards_be_lifted,
    let_melds_take_cards,
    one_card,
    picker,
    without,
)
from simkit_cli.table.drafts import DraftSession
from simkit_cli.table.review import review_of
from simkit_cli.table.session import Form, Session

DEALT = {"hand": "the hand that you were dealt", "pile": "the pile, from the bottom up"}


def _fields(form: Form, key: str) -> list[str]:
    return [words.strip() for words in form.getlist(key)]


def _with_pair(draft: RecordDraft, key: str, typed: list[str]) -> RecordDraft:
    """The draft with the line for two fields, ours and theirs, unless both are empty."""
    with naming(key):
        pair = parse_totals([words or 0 for words in typed]) if any(typed) else None
    if pair == draft.pair(key):
        return draft
    return draft.with_headings({key: ["{} {}".format(*pair)] if pair else []})


def _with_true_scores(draft: RecordDraft) -> RecordDraft:
    if draft.at != START and draft.false_scores:
        raise InputError(draft.false_scores)
    return draft


class RecordSession(DraftSession[RecordDraft]):
    TEMPLATE, SAVED = "recording.html", SavedRecordDraft

    def __init__(self, draft: RecordDraft, folder: Path | None = None) -> None:
        super().__init__(draft, folder)
        self._place = "hand"
        self._picks: dict[int, tuple[int, ...]] = {}
        """By turn, the cards of its next step."""

    @property
    def _picked(self) -> tuple[int, ...]:
        return self._picks.get(self.draft.at, ())

    def apply(self, order: str, form: Form) -> Session | None:
        draft, turn, picked = self.draft, self.draft.at, self._picked
        match order.split():
            case ["undo"] if picked or "card" in form:
                picked = picked[:-1]
            case ["undo"]:
                self.undo()
                draft = self.draft
            case ["text"]:
                if len(text := form.get("text", "")) > MAX_RECORD_SIZE:
                    raise InputError(f"a record may have {MAX_RECORD_SIZE:,} characters")
                draft, picked = RecordDraft.read(text), ()
                with naming("".join(line.place for line in next(typed_deals(text)).all("scores"))):
                    _with_true_scores(draft)
            case words if draft.at == START:
                draft = self._at_the_start(words, form)
            case ["keep" | "review"]:
                if scores := _fields(form, "scores"):
                    if any(scores) and not all(scores):
                        raise InputError("give the other side's score too, or leave both empty")
                    draft = _with_true_scores(_with_pair(draft, "scores", scores))
            case ["put", name]:
                picked = (*picked, one_card(name))[:MOST_CARDS]
            case ["lift", _, number]:
                picked = tuple(without(picked, number))
            case ["turn", number]:
                draft = draft.at_turn(parse_integer(number))
            case ["insert" | "delete" as change, number]:
                if not 0 <= (chosen_turn := parse_integer(number)) < len(draft.turns):
                    raise InputError("there is no such turn")
                edit = draft.with_turn_before if change == "insert" else draft.without_turn
                draft, picked, self._picks = edit(chosen_turn), (), {}
            case ["leave"]:
                draft, picked = draft.gone_on(), ()
            case _:
                chosen = [*picked, *map(one_card, form.getlist("card"))]
                draft = draft.after(*clicked_orders(order, chosen, form, self._meld_name))
                picked = ()
        self.become(draft)
        self._picks[turn] = picked
        return review_of(self, self.path, None, draft.fault) if order == "review" else None

    def undo(self) -> None:
        """Take back a step, even of a half-made turn that was begun on another day."""
        if self.draft.begun and not self._earlier:
            self._save(self.draft.step_back())
        else:
            super().undo()

    def _at_the_start(self, words: list[str], form: Form) -> RecordDraft:
        draft = _with_pair(self.draft, "totals", _fields(form, "totals"))
        for name, count in zip(self._others, _fields(form, "red_threes"), strict=False):
            with naming("red threes"):
                draft = draft.with_red_threes(name, read_count(count or 0))
        draft = draft.begun_by(parse_name(form.get("first", ""), draft.names, "seat"))
        match words:
            case ["place", key] if key in DEALT:
                self._place = key
            case ["put", name]:
                cards = [*draft.cards(self._place), one_card(name)][:MOST_CARDS]
                draft = draft.with_headings({self._place: [cards_line(cards)]})
            case ["lift", key, number] if key in DEALT:
                draft = draft.with_headings({key: [cards_line(without(draft.cards(key), number))]})
            case ["begin"]:
                if not draft.words("hand"):
                    raise InputError("first click the cards that you were dealt")
                draft = draft.gone_on()
            case _ if words != ["keep"]:
                raise InputError("first finish the start of the deal")
        return draft

    @property
    def _others(self) -> list[str]:
        return [name for seat, name in enumerate(self.draft.names) if seat != self.draft.own_seat]

    def _melds(self) -> BothMelds:
        reading = self.draft.reading
        turns = [*reading.turns, *([reading.begun.turn] if reading.begun else [])]
        return reduce(after_turn, turns, NO_MELDS)

    def _meld_name(self, number: int) -> str:
        position = self.draft.reading.table.position
        melds = self._melds()[side_of(position.seat)]
        is_there = number >= 0 and any(melds[number : number + 1])
        return distinct_name(melds, number, position.rules) if is_there else f"#{number + 1}"

    def page(self) -> dict[str, Any]:
        draft = self.draft
        common = {
            "draft": draft,
            "rules": draft.rules,
            "picker": picker(draft.rules),
            **{key: draft.pair(key) or ("", "") for key in ("totals", "scores")},
        }
        return common | (self._start_page() if draft.at == START else self._turn_page())

    def _start_page(self) -> dict[str, Any]:
        draft, rules = self.draft, self.draft.rules
        cards = {key: [draft.cards(key)] for key in DEALT}
        sizes = {"other_hands": [rules.hand_size] * (rules.players - 1)}
        drawn = drawn_position(PositionDraft(rules, cards, sizes).typed)
        for key, zone in zip(DEALT, (drawn.hand, drawn.pile), strict=True):
            if key == "hand" or rules.upcard != "none":
                zone.buttons = [Button(f"place {key}", "Put cards here", is_on=self._place == key)]
            let_cards_be_lifted(zone.fans[0], draft.cards(key), key)
        for step, zone in enumerate(drawn.others, draft.own_seat + 1):
            zone.title = draft.titles[draft.names[step % rules.players]]
        drawn.hand.title = "Your hand, as it was dealt"
        threes = {name: draft.red_threes(name) for name in self._others}
        return {"table": drawn, "place": DEALT[self._place], "red_threes": threes}

    def _turn_page(self) -> dict[str, Any]:
        draft, reading, drawn = self.draft, self.draft.reading, self._drawn()
        mover, picked = reading.table.position.seat, Fan([face(card) for card in self._picked])
        let_cards_be_lifted(picked, self._picked, "picked")
        is_own, melds = mover == reading.seat, drawn.ours
        if not reading.is_over:
            drawn.hand.fans[0].can_choose = is_own
            melds = drawn.theirs if side_of(mover - reading.seat) else drawn.ours
            let_melds_take_cards(melds)
        takes = [Button("drew", "Drew", "D"), Button("capture", "Captured", "C")]
        rare = [Button("top", "Took the top card", "T"), Button("pass", "Passed", "P")]
        plays = [Button("meld", "Melded", "M"), Button("discard", "Discarded", "X")]
        buttons = [*([] if draft.begun else takes), *(plays if draft.begun or not is_own else [])]
        return {
            "table": drawn,
            "melds": melds,
            "picked": picked,
            "is_own": is_own,
            "is_over": reading.is_over,
            "buttons": buttons,
            "rare": [Button("done", "Ended the turn with no discard")] if draft.begun else rare,
        }

    def _drawn(self) -> DrawnPosition:
        draft, reading, begun = self.draft, self.draft.reading, self.draft.reading.begun
        position = begun.position if begun else reading.table.position
        mover, hands = position.seat, []
        for seat, name in enumerate(draft.names):
            held, size = counted_in(position.seats[seat].known), position.seats[seat].hand_size
            if seat == reading.seat:
                held = cards_of(position.hand if seat == mover else reading.table.hands[seat])
                size = len(held)
            elif begun and seat == mover:
                size = begun.hand_size
            title = "Your hand" if seat == reading.seat else draft.titles[name]
            hands.append(hand_zone(title, reading.as_typed(held, seat), size))
        hands[mover].marks = "" if reading.is_over else "moving"
        melds = [[reading.as_typed(meld, TABLE) for meld in side] for side in self._melds()]
        holders = (PILE, mover) if position.turn.buried else (PILE,)
        pile = reading.as_typed(listed(position.pile), *holders)
        return drawn_table(position, draft.rules, melds, hands, reading.seat, pile=pile)
