"""The rules and a position's keys in a card player's words, for somebody who only clicks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from simkit.cards import FOUR, JOKER, KING, RANK_POINTS, TWO
from simkit.inputs.messages import Labels, counted, labelling, listed
from simkit.notation.melds import KIND_NAMES
from simkit.policies.policy import Policy
from simkit.rules.option import Value, value_text
from simkit.rules.rule_sheet import surprises
from simkit.rules.ruleset import OPTIONS, Rules, usual_options
from simkit.runs.request.arguments import as_policy
from simkit.runs.request.caveats import caveat
from simkit.runs.request.spec import Cell

COMMON = (
    "target", "hand_size", "draw", "jokers", "canastas_to_go_out", "opening_points",
    "opening_from", "max_wilds", "always_frozen",
)  # fmt: skip
LABELS = {name: option.meaning.removesuffix(".") for name, option in OPTIONS.items()} | {
    "upcard": "How the pile starts",
    "max_wilds": "Most wilds in a group",
    "after_canasta": "What a finished canasta takes",
    "opening_points": "Points needed to open, step by step",
    "opening_from": "The totals at which the next step applies",
    "stock_end": "When the stock runs out",
    "samba_bonus": "Bonus for a samba",
    "flat_red_three_penalty": "Red threes that count minus earn no more for being all there",
    "joins": "Which melds may be joined into one",
}
POSITION_LABELS = {
    "drawn": "I have already drawn",
    "hand": "Your hand",
    "pile": "The pile",
    "known": "Known cards",
    "our_melds": "Your side's melds",
    "their_melds": "Their melds",
    "other_hands": "The other hands",
    "pile_size": "Cards in the whole pile",
    "stock_size": "Cards in the stock",
    "our_red_threes": "Our red threes",
    "their_red_threes": "Their red threes",
    "pile_turned": "The pile has been made the stock",
    "stock": "That stock, from the top",
    "shuffled": "Or what was shuffled into it",
    "idle_turns": "Turns of a stall so far",
    "lay_down_turns": "Turns of the lay-down so far",
    "concealed": "My partner has melded, but I have not",
}
_CHOICES = {
    "upcard": {"none": "empty", "any": "with any one card", "covered": "wilds get covered"},
    "after_canasta": {"closed": "nothing", "grows": "more cards", "any": "any wilds too"},
    "stock_end": {
        "turn_pile": "the pile is turned over",
        "shuffle_pile": "the pile is shuffled",
        "single_draws": "players draw from the pile",
        "captures": "play goes on by captures",
    },
    "joins": {"all": "any", "groups": "all but runs"},
}
_QUOTED: Labels = {key: f"“{label}”" for key, label in (LABELS | POSITION_LABELS).items()}
FORM_LABELS: Labels = {
    **_QUOTED,
    **{(name, True): f"{_QUOTED[name]} is yes" for name in OPTIONS},
    **{(name, False): f"{_QUOTED[name]} is no" for name in OPTIONS},
    ("drawn", True): f"a tick at {_QUOTED['drawn']}",
    ("drawn", False): f"no tick at {_QUOTED['drawn']}",
}
"""What messages call the fields of the table's forms."""


class RuleField(NamedTuple):
    """One field of the form for house rules. With no `choices` it is typed."""

    name: str
    label: str
    usual: str
    choices: list[tuple[str, str]]


def value_words(name: str, value: Value) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple | list):
        return " ".join(map(str, value)) or "none"
    return _CHOICES.get(name, {}).get(value, value) if isinstance(value, str) else f"{value:,}"


def rule_fields(game: str, players: int) -> list[RuleField]:
    """A field for each option, with the common changes first."""
    usual, fields = usual_options(game, players), []
    for name in dict.fromkeys((*COMMON, *OPTIONS)):
        values = (True, False) if OPTIONS[name].kind is bool else OPTIONS[name].choices
        choices = [(value_text(value), value_words(name, value)) for value in values]
        fields.append(RuleField(name, LABELS[name], value_words(name, usual[name]), choices))
    return fields


def plain_notes(rules: Rules, players: Sequence[str | Policy]) -> list[str]:
    """The notes on the rules and the players, with no keys and no commands to type."""
    one, other = (as_policy(each, rules) for each in (players[0], players[-1]))
    with labelling(FORM_LABELS):
        return [*surprises(rules), *filter(None, [caveat([Cell(rules, (one, other), 0)])])]


def house_rules(rules: Rules) -> list[str]:
    usual = usual_options(rules.game, rules.players)
    return [
        f"{LABELS[name]}: {value_words(name, value)} (usually {value_words(name, usual[name])})"
        for name, value in rules.changes().items()
    ]


def rules_in_brief(rules: Rules) -> Iterator[tuple[str, str]]:
    """What a player needs at hand, as headings with their sentences."""
    worth = {
        "A joker": JOKER,
        "a two or an ace": TWO,
        "an 8 to a king": KING,
        "a 4 to a 7 or a black three": FOUR,
    }
    yield (
        "Card values",
        listed((f"{name} is {RANK_POINTS[rank]}" for name, rank in worth.items()), "and") + ".",
    )
    runs = ", or a run in one suit with no wild" if rules.runs else ""
    wilds = f"with at most {counted(rules.max_wilds, 'wild')}"
    yield "Melds", f"Three or more of a rank, {wilds}{runs}."
    yield "Wilds and naturals", "Twos and jokers are wild. The cards from 4 to ace are naturals."
    bonuses = [f"{rules.clean_bonus:,} if clean", f"{rules.dirty_bonus:,} if it has a wild"]
    bonuses += [f"{rules.samba_bonus:,} for a run (a samba)"] * rules.runs
    bonuses += [f"{rules.wild_bonus:,} for one of wilds"] * rules.wild_melds
    yield "Canastas", f"A meld of {rules.canasta_size} earns {listed(bonuses, 'and')}."
    first, *later = rules.opening_points
    steps = listed(
        (f"{need} from {total:,}" for need, total in zip(later, rules.opening_from, strict=True)),
        "and",
    )
    rising = f" As its total rises, they need {steps}." if steps else ""
    yield "Opening", f"A side's first melds need {first} points.{rising}"
    frozen = (
        "always" if rules.always_frozen else "while it holds a wild or your side has not opened"
    )
    ways = "two naturals of its rank" + " or a new run" * (rules.runs and rules.capture_with_run)
    yield (
        "The pile",
        f"You capture it by melding its top card. That takes {ways}, {frozen}. "
        "A wild or a black three on top blocks it.",
    )
    cover = counted(rules.red_three_cover, "canasta") if rules.red_three_cover else "a meld"
    yield (
        "Red threes",
        f"Each is {rules.red_three_points:,}, and counts minus unless the side has {cover}.",
    )
    asked = (
        rules.clean_to_go_out,
        rules.dirty_to_go_out,
        rules.sambas_to_go_out,
        rules.wild_to_go_out,
    )
    kinds = listed(
        (counted(n, kind) for n, kind in zip(asked, KIND_NAMES, strict=True) if n), "and"
    )
    needs = counted(
        max(rules.canastas_to_go_out, sum(asked)), "canasta"
    ) + f", with {kinds} among them" * bool(kinds)
    yield (
        "Going out",
        f"It needs {needs}, and earns {rules.going_out_bonus:,}. Cards left in a hand count minus.",
    )
    yield LABELS["stock_end"], value_words("stock_end", rules.stock_end).capitalize() + "."
