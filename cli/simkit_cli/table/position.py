"""Setting up a position by clicking, and asking for advice on it."""

from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from simkit import defaults
from simkit.errors import InputError
from simkit.inputs.messages import Problems, labelling, quoted
from simkit.inputs.values import parse_integer
from simkit.notation.positions.sizes import hand_names
from simkit.notation.positions.versions import KnownPosition, known_position
from simkit.runs.request.spec import choose_seed
from simkit.runs.workers.jobs import local_threads
from simkit_analysis.coaching.advice import Advice
from simkit_analysis.coaching.advise import advice_on, coach_for
from simkit_analysis.report.position import Button, DrawnPosition, drawn_position
from simkit_analysis.sitting.position_draft import (
    HAND,
    KNOWN,
    OURS,
    PILE,
    THEIRS,
    TICKS,
    Place,
    PositionDraft,
)
from simkit_analysis.sitting.saved_drafts import SavedPositionDraft
from simkit_cli.table.clicks import let_cards_be_lifted, one_card, picker, without
from simkit_cli.table.drafts import DraftSession
from simkit_cli.table.rule_words import FORM_LABELS, POSITION_LABELS, plain_notes
from simkit_cli.table.session import Form

NUMBERS = (
    "pile_size", "stock_size", "our_red_threes", "their_red_threes", "idle_turns", "lay_down_turns",
)  # fmt: skip


def _advice(known: KnownPosition) -> Advice:
    """Advise on a position, on threads of its own, so that no move of a game waits for it."""
    with local_threads(None, ()) as pool:
        coach = coach_for(known.rules, defaults.JUDGE, pool)
        advice = advice_on(known, coach, pool, (), False, defaults.ADVISE_WORLDS, choose_seed(None))
    return replace(advice, notes=[*advice.notes, *plain_notes(known.rules, [defaults.JUDGE])])


def _value(words: str) -> int | str:
    with suppress(InputError):
        return parse_integer(words)
    return words.strip()


def _settings(form: Form) -> dict[str, Any]:
    totals = list(map(_value, form.getlist("totals")))
    return (
        {key: key in form for key in TICKS}
        | {key: _value(form.get(key, "")) for key in NUMBERS}
        | {key: form.get(key, "").strip() for key in ("stock", "shuffled")}
        | {"other_hands": list(map(_value, form.getlist("other_hands")))}
        | {"totals": [total or 0 for total in totals] if any(totals) else ["", ""]}
    )


class PositionSession(DraftSession[PositionDraft]):
    TEMPLATE, SAVED = "setting_up.html", SavedPositionDraft
    _place: Place = HAND, 0
    """Where the next card goes."""

    def _places(self) -> dict[Place, str]:
        draft, others = self.draft, hand_names(self.draft.rules.players)
        places = {(HAND, 0): "your hand", (PILE, 0): "the pile, from the bottom up"}
        places |= {(KNOWN, seat): f"what you know of {name}" for seat, name in enumerate(others)}
        for key, whose in ((OURS, "our"), (THEIRS, "their")):
            count = len(draft.lists(key))
            places |= {(key, number): f"{whose} meld {number + 1}" for number in range(count)}
            places[key, count] = f"a new meld of {whose}s"
        return places

    def _place_named(self, key: str, number: str) -> Place:
        if (place := (key, parse_integer(number))) not in self._places():
            raise InputError("there is no such place")
        return place

    @labelling(FORM_LABELS)
    def apply(self, order: str, form: Form) -> None:
        draft, place = self.draft.with_settings(_settings(form)), self._place
        match order.split():
            case ["undo"]:
                self.undo()
                draft = self.draft
            case ["place", key, number]:
                place = self._place_named(key, number)
            case ["put", name]:
                draft = draft.with_cards(place, [*draft.at(place), one_card(name)])
            case ["lift", key, number, card]:
                place = self._place_named(key, number)
                draft = draft.with_cards(place, without(draft.at(place), card))
            case ["keep" | "advise"]:
                pass
            case _:
                raise InputError(f"there is no order {quoted(order)}")
        typed = draft.typed
        known = known_position(typed, Problems()) if order == "advise" else None
        self.become(draft)
        self._place = place if place in self._places() else (HAND, 0)
        if known:
            self.ask(lambda: _advice(known))

    def _drawn(self) -> DrawnPosition:
        draft, drawn = self.draft, drawn_position(self.draft.typed)

        def opener(key: str, number: int, label: str) -> Button:
            return Button(f"place {key} {number}", label, is_on=self._place == (key, number))

        zones = {(HAND, 0): drawn.hand, (PILE, 0): drawn.pile}
        zones |= {(KNOWN, seat): zone for seat, zone in enumerate(drawn.others)}
        for (key, number), zone in zones.items():
            zone.buttons = [
                opener(key, number, "Known cards" if key == KNOWN else "Put cards here")
            ]
            let_cards_be_lifted(zone.fans[0], draft.at((key, number)), f"{key} {number}")
        for key, zone in ((OURS, drawn.ours), (THEIRS, drawn.theirs)):
            zone.buttons = [opener(key, len(zone.fans), "New meld")]
            for number, fan in enumerate(zone.fans):
                if self._place == (key, number):
                    fan.marks += " open"
                    let_cards_be_lifted(fan, draft.at((key, number)), f"{key} {number}")
                else:
                    fan.button = opener(key, number, "Change the meld")
        return drawn

    def page(self) -> dict[str, Any]:
        rules = self.draft.rules
        return {
            "table": self._drawn(),
            "picker": picker(rules),
            "place": self._places()[self._place],
            "settings": self.draft.settings,
            "others": hand_names(rules.players),
            "labels": POSITION_LABELS,
            "rules": rules,
        }
