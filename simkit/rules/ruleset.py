"""The rules of a game: every option with its meaning and range, and what may be combined."""

import functools
from collections.abc import Callable, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias

import msgspec

from simkit.errors import InputError
from simkit.inputs.messages import key_name, listed, naming, quoted
from simkit.inputs.text import FilePath
from simkit.inputs.values import parse_integer, parse_integers, parse_name, plain_name
from simkit.rules.option import Option, Value, options_of
from simkit.rules.presets import GAMES, preset
from simkit.rules.refusals import check_kinds, parse_game, refuse_unsupported_option, why_no_table
from simkit.rules.rule_file import RuleFile, read_rule_file

MAX_MATCH_DEALS = 200
MAX_OPENING_LIMITS = 7
MAX_TARGET = 1_000_000
MAX_TOTAL = 1_000_000_000  # beyond any match, and still safe in 32 bits
_UNNAMED_IN_FILES = {"joins": "all"}
"""Options that a preset set after its release, as they are in a file that doesn't name them."""


class Rules(msgspec.Struct, frozen=True):
    """A playable set of rules. `load_rules` makes one from a game's name or a rule file."""

    game: str
    players: int
    decks: Annotated[int, Option("Packs of 52 cards.", 1, 3)]
    jokers: Annotated[int, Option("Jokers in all.", 0, 9)]
    hand_size: Annotated[int, Option("Cards dealt to each player.", 3, 20)]
    draw: Annotated[int, Option("Cards drawn from the stock in a turn.", 1, 3)]
    upcard: Annotated[
        Literal["none", "any", "covered"],
        Option("The pile starts empty, with any one card, or with wilds and red threes covered."),
    ]
    canasta_size: Annotated[int, Option("Cards in a canasta or a samba.", 4, 8)]
    max_wilds: Annotated[int, Option("Most wilds in a group, up to canasta_size - 2.", 0, 6)]
    after_canasta: Annotated[
        Literal["closed", "grows", "any"],
        Option("A canasta takes no more cards, takes more, or takes any number of wilds too."),
    ]
    runs: Annotated[bool, Option("Runs of one suit may be melded.")]
    twin_groups: Annotated[bool, Option("A side may have several groups of one rank.")]
    meld_black_threes: Annotated[bool, Option("A player who goes out may meld black threes.")]
    always_frozen: Annotated[bool, Option("Every capture needs two naturals from the hand.")]
    capture_with_run: Annotated[bool, Option("A new run captures the pile, if there are runs.")]
    opening_points: Annotated[
        tuple[int, ...],
        Option("Points needed to open: below the first of opening_from, then from each.", 0, 1000),
    ]
    opening_from: Annotated[
        tuple[int, ...],
        Option("The rising totals at which the next minimum applies.", -MAX_TARGET, MAX_TARGET),
    ]
    canastas_to_go_out: Annotated[int, Option("Canastas that a side needs to go out.", 1, 5)]
    stock_end: Annotated[
        Literal["turn_pile", "shuffle_pile", "single_draws", "captures"],
        Option("With no stock the pile is turned over, shuffled, drawn from, or captured."),
    ]
    stall_turns: Annotated[
        int, Option("Single draws in a row with no play that end the deal.", 1, 100)
    ]
    red_three_cover: Annotated[
        int, Option("Canastas that make red threes count plus; with 0, any meld does.", 0, 5)
    ]
    red_three_points: Annotated[int, Option("Points for each red three.")]
    all_red_threes: Annotated[int, Option("Points in all for having every red three.")]
    clean_bonus: Annotated[int, Option("Bonus for a canasta with no wild.")]
    dirty_bonus: Annotated[int, Option("Bonus for a canasta with a wild.")]
    samba_bonus: Annotated[int, Option("Bonus for a run of canasta_size cards.")]
    going_out_bonus: Annotated[int, Option("Bonus for going out.")]
    concealed_bonus: Annotated[
        int, Option("Further bonus for going out concealed; 0 turns it off.")
    ]
    target: Annotated[int, Option("The total that ends a match.", 1, MAX_TARGET)]
    # The options from here on have defaults, at which they change nothing.
    naturals_per_wild: Annotated[
        int, Option("Fewest naturals that a group holds for each of its wilds.", 0, 3)
    ] = 0
    wilds_on_canasta: Annotated[bool, Option("A finished canasta may still be given wilds.")] = True
    wild_melds: Annotated[bool, Option("Wilds may be melded on their own.")] = False
    wild_bonus: Annotated[
        int, Option("Bonus for a canasta of wilds, which is called a bolivia.")
    ] = 0
    unfrozen_needs_pair: Annotated[
        bool, Option("An unfrozen pile needs a natural pair too, unless its top card fits a meld.")
    ] = False
    capture_onto_canasta: Annotated[
        bool, Option("The pile may be captured by adding its top card to a canasta.")
    ] = True
    top_onto_run: Annotated[
        bool, Option("In place of drawing, the pile's top card alone may be put on a run.")
    ] = False
    clean_to_go_out: Annotated[int, Option("Clean canastas that going out needs.", 0, 5)] = 0
    dirty_to_go_out: Annotated[int, Option("Dirty canastas that going out needs.", 0, 5)] = 0
    sambas_to_go_out: Annotated[int, Option("Sambas that going out needs.", 0, 5)] = 0
    wild_to_go_out: Annotated[int, Option("Canastas of wilds that going out needs.", 0, 5)] = 0
    black_three_penalty: Annotated[int, Option("What a black three left in a hand costs.")] = 5
    flat_red_three_penalty: Annotated[
        bool, Option("Uncovered red threes cost red_three_points each, even if a side has all.")
    ] = False
    joins: Annotated[
        Literal["all", "groups", "none"],
        Option("Which melds may be joined into one: any, all but runs, or none."),
    ] = "all"

    def __post_init__(self) -> None:
        # The compiled engine trusts these ranges, so no way of making Rules may skip them.
        _check_table(self.game, self.players)
        for name, option in OPTIONS.items():
            with naming(key_name(name)):
                option.check(getattr(self, name))
        _check_wilds(self)
        _check_opening(self)
        _check_enough_cards(self)
        check_kinds(self)

    @property
    def lay_down(self) -> bool:
        """Whether the pile becomes a new stock once, and a lay-down ends the deal."""
        return self.stock_end in ("turn_pile", "shuffle_pile")

    @property
    def has_joins(self) -> bool:
        """Whether a side can ever have two melds that it may join."""
        return (self.runs and self.joins == "all") or (self.twin_groups and self.joins != "none")

    def changes(self) -> dict[str, Value]:
        """The options that differ from the game's preset for this many players."""
        usual = usual_options(self.game, self.players)
        return {name: getattr(self, name) for name in OPTIONS if getattr(self, name) != usual[name]}

    def stored_options(self) -> dict[str, Value]:
        """The options that a file with a format number must name, for `stored_rules` to read."""
        named = (
            name for name, silent in _UNNAMED_IN_FILES.items() if getattr(self, name) != silent
        )
        return self.changes() | {name: getattr(self, name) for name in named}


RulesMaker: TypeAlias = Callable[[object, object, Mapping[str, object]], Rules]
OPTIONS = options_of(Rules)
_DEFAULTS = {f.name: f.default for f in msgspec.structs.fields(Rules) if not f.required}


def usual_options(game: str, players: int) -> dict[str, Any]:
    """Every option as a preset has it."""
    return _DEFAULTS | preset(game).values(players)


def load_rules(
    game: FilePath, players: int | None = None, options: Mapping[str, object] | None = None
) -> Rules:
    """The rules of a game, such as `samba` or `bolivia`, or of a TOML rule file.

    `players` and `options` apply on top. A value may be given as text, as `--rule` takes it.
    """
    if isinstance(game, str) and not _is_file(game):
        return preset_rules(game, players, options)
    return rules_in_file(game, players, options or {}, preset_rules)


def rules_in_file(
    path: FilePath, players: int | None, options: Mapping[str, object], make: RulesMaker
) -> Rules:
    """The rules of a rule file, with `players` and `options` on top."""
    changes = parse_options(options)

    def changed(file: RuleFile) -> Rules:
        size = file.players if players is None else players
        return make(file.game, size, parse_options(file.options) | changes)

    return read_rule_file(path, changed)


def preset_rules(
    game: object, players: object = None, options: Mapping[str, object] | None = None
) -> Rules:
    """Load rules as `load_rules` does, but never take `game` for a file."""
    name = parse_game(game)
    with naming("players"):
        size = preset(name).players if players is None else parse_integer(players)
    values: dict[str, Any] = usual_options(name, size) | parse_options(options or {})
    return _made_once(name, size, **values)


_made_once = functools.lru_cache(maxsize=64)(Rules)  # a file's logs nearly all have the same


def stored_rules(game: object, players: object, options: Mapping[str, object] | None) -> Rules:
    """The rules of a file with a format number, which means what it meant when it was written."""
    return preset_rules(game, players, _UNNAMED_IN_FILES | parse_options(options or {}))


def unnamed_changes(game: str) -> dict[str, Value]:
    """How a stored file that names no option differs from a game's preset."""
    return stored_rules(game, None, {}).changes() if game in GAMES else {}


def parse_options(options: Mapping[str, object]) -> dict[str, Value]:
    """Options under their own names and in their own types, each within its range."""
    values: dict[str, Value] = {}
    for key, value in options.items():
        if plain_name(key) in ("game", "players"):
            raise InputError(f"{plain_name(key)} is not one of the options: give it apart")
        if plain_name(key) not in OPTIONS:
            refuse_unsupported_option(key)
        name = parse_name(key, OPTIONS, "option")
        with naming(key_name(name)):
            if name in values:
                raise InputError("given twice")
            values[name] = OPTIONS[name].parse(value)
            OPTIONS[name].check(values[name])
    return values


def parse_totals(value: object) -> tuple[int, int]:
    """The points of side 0 and side 1, as a pair or typed as `1500,-200`."""
    totals = parse_integers(value)
    if len(totals) != 2:
        raise InputError(f"it takes two numbers, one for each side, not {quoted(value)}")
    if max(map(abs, totals)) > MAX_TOTAL:
        raise InputError(f"each must be within ±{MAX_TOTAL:,}")
    return totals[0], totals[1]


def _is_file(game: str) -> bool:
    if plain_name(game) in map(plain_name, GAMES):
        return False
    return any(sign in game for sign in "./\\") or Path(game[:200]).is_file()


def _check_table(game: str, players: int) -> None:
    if game not in GAMES:
        raise InputError(f"game: choose from {listed(GAMES)}")
    sizes = preset(game).table_sizes
    if players not in sizes:
        why = why_no_table(game, players)
        raise InputError(f"players: {game} is for {listed(sizes)} players, not {players}{why}")


def _setting(rules: Rules, name: str) -> str:
    return f"{key_name(name)} = {getattr(rules, name)}"


def _check_wilds(rules: Rules) -> None:
    if rules.max_wilds > rules.canasta_size - 2:
        raise InputError(
            f"{key_name('max_wilds')}: {rules.max_wilds} is too many, because a canasta needs two "
            f"naturals: with {_setting(rules, 'canasta_size')} the most is {rules.canasta_size - 2}"
        )


def _check_opening(rules: Rules) -> None:
    limits, minimums = list(rules.opening_from), list(rules.opening_points)
    steps = key_name("opening_from")
    if len(limits) > MAX_OPENING_LIMITS:
        raise InputError(f"{steps}: at most {MAX_OPENING_LIMITS} totals, not {len(limits)}")
    if any(low >= high for low, high in pairwise(limits)):
        raise InputError(f"{steps}: each total must be above the last, unlike {limits}")
    if len(minimums) != len(limits) + 1:
        raise InputError(
            f"{key_name('opening_points')}: it needs one number more than {steps} = {limits}, "
            f"so {len(limits) + 1} and not {len(minimums)}"
        )


def _check_enough_cards(rules: Rules) -> None:
    """Refuse a pack that is too small if every red three is replaced and the upcard covered."""
    cards = 52 * rules.decks + rules.jokers
    pile = {"none": 0, "any": 1, "covered": 4 * rules.decks + rules.jokers + 1}[rules.upcard]
    needed = rules.players * rules.hand_size + 2 * rules.decks + pile
    if cards < needed:
        raise InputError(
            f"too few cards: {_setting(rules, 'decks')} and {_setting(rules, 'jokers')} make "
            f"{cards}, but dealing {_setting(rules, 'hand_size')} to {rules.players} players with "
            f"{_setting(rules, 'upcard')} can take {needed}"
        )
