import re
from itertools import product
from pathlib import Path

import msgspec
import pytest

from referee.options import PLAYERS, has_enough_cards, rules_for
from simkit import InputError, Rules, load_rules, rules_toml
from simkit.rules.presets import GAMES, MAIN_GAMES
from simkit.rules.rule_sheet import option_rows, readings, surprises
from simkit.rules.ruleset import OPTIONS

ROOT = Path(__file__).parents[2]
TABLES = [(game, players) for game in PLAYERS for players in PLAYERS[game]]
HOUSE = {"jokers": 4, "runs": False, "opening_from": (0, 1500, 3000, 8000), "target": 12500}
HOUSE_FILE = """\
game = "samba"
jokers = 4
runs = false
opening_from = [0, 1500, 3000, 8000]
target = 12500
"""


@pytest.fixture
def rule_file(tmp_path):
    def write(text, encoding="utf-8"):
        path = tmp_path / "house.toml"
        path.write_bytes(text.encode(encoding))
        return str(path)

    return write


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_presets_equal_the_referees(game, players):
    rules = load_rules(game, players)
    assert msgspec.structs.asdict(rules) == rules_for(game, players)._asdict()
    assert rules.changes() == {}


def test_default_table_sizes():
    assert [load_rules(game).players for game in ("Manzana", "SAMBA", "classic")] == [2, 4, 4]


def test_options_apply_on_top_of_the_two_player_values():
    rules = load_rules("classic", 2, {"Hand-Size": "11", "draw": 2})
    assert (rules.hand_size, rules.draw, rules.canastas_to_go_out) == (11, 2, 2)
    assert rules.changes() == {"hand_size": 11}


@pytest.mark.parametrize(
    ("name", "low", "high"),
    [
        ("decks", 1, 3),
        ("jokers", 0, 9),
        ("hand_size", 3, 20),
        ("draw", 1, 3),
        ("canasta_size", 4, 8),
        ("max_wilds", 0, 5),
        ("canastas_to_go_out", 1, 5),
        ("stall_turns", 1, 100),
        ("red_three_cover", 0, 5),
        ("samba_bonus", 0, 10_000),
        ("target", 1, 1_000_000),
    ],
)
def test_ranges_end_where_they_should(name, low, high):
    for value in (low, high):
        assert getattr(load_rules("samba", 2, {name: value}), name) == value
    for value in (low - 1, high + 1):
        with pytest.raises(InputError, match=f"^{name}: "):
            load_rules("samba", 2, {name: value})


@pytest.mark.parametrize(
    ("game", "players", "options", "cause"),
    [
        ("smaba", None, {}, "did you mean samba"),
        ("bridge", None, {}, "manzana, samba, classic, .* or bolivia"),
        ("samba", 3, {}, "2, 4 or 6 players, not 3"),
        ("manzana", 4, {}, "for 2 players, not 4"),
        ("samba", None, {"jokrs": 2}, "did you mean jokers"),
        ("samba", None, {"players": 2}, "players is not one of the options"),
        ("samba", None, {"jokers": 2, "Jokers": 3}, "jokers: given twice"),
        ("samba", None, {"jokers": True}, "jokers: True is not a whole number"),
        ("samba", None, {"upcard": None}, "upcard: unknown value null"),
        ("samba", None, {"stock_end": "shufle"}, "stock_end: .* did you mean shuffle_pile"),
        ("classic", None, {"canasta_size": 4}, "max_wilds: 3 .* canasta_size = 4 the most is 2"),
        ("samba", None, {"opening_points": [50]}, "opening_points: .* so 5 and not 1"),
        ("manzana", None, {"opening_points": [1001]}, "opening_points: 1,001 is out of range"),
        ("classic", None, {"opening_from": [0, 0, 5]}, "opening_from: each total must be above"),
        ("samba", None, {"opening_from": list(range(8))}, "opening_from: at most 7"),
        ("samba", 6, {"decks": 1}, "too few cards: .* make 58, .* can take 93"),
        ("bolivia", 6, {}, "three sides, and only games of two sides are supported"),
        ("samba", None, {"sides": 3}, "only games of two sides are supported"),
        (
            "modern american",
            None,
            {},
            "Modern American Canasta.* not supported.* nearest is classic",
        ),
        ("Canasta", None, {}, "family of games. The usual one is classic"),
        ("classic", 6, {}, "not 6. The nearest game for 6 is samba$"),
        ("manzana", 4, {}, "The nearest game for 4 is classic"),
        ("samba", None, {"ace_points": 15}, "values can't be changed"),
        ("samba", None, {"Joker value": 15}, "values can't be changed"),
        ("samba", None, {"rounds": 4}, "fixed number of deals is not supported.* target"),
        ("Hand & Foot", None, {}, "Hand and Foot is not supported"),
        ("classic", None, {"sambas_to_go_out": 1}, "sambas_to_go_out: .* runs = false"),
        ("samba", None, {"wild_to_go_out": 1}, "wild_to_go_out: .* wild_melds = false"),
        ("bolivia", None, {"wild_to_go_out": 3}, "takes 21 wilds, and the game has 18"),
        ("bolivia", None, {"wild_to_go_out": 2, "twin_groups": False}, "only one wild meld"),
        ("samba", None, {"dirty_to_go_out": 1, "max_wilds": 0}, "no canasta with a wild"),
        ("manzana", None, {"clean_to_go_out": 1, "canasta_size": 5}, "4 of each rank"),
    ],
)
def test_refusals_name_the_option_and_the_reason(game, players, options, cause):
    with pytest.raises(InputError, match=cause):
        load_rules(game, players, options)


def test_rules_are_refused_just_when_the_referee_could_run_out_of_cards():
    for players, *values in product(
        (4, 6), (1, 2), (0, 3), range(3, 21), OPTIONS["upcard"].choices
    ):
        options = dict(zip(("decks", "jokers", "hand_size", "upcard"), values, strict=True))
        try:
            accepted = bool(load_rules("samba", players, options))
        except InputError:
            accepted = False
        assert accepted == has_enough_cards(rules_for("samba", players, options))


def test_rules_are_checked_however_they_are_made():
    rules = load_rules("samba")
    stored = msgspec.json.encode(rules)
    assert msgspec.json.decode(stored, type=Rules) == rules
    with pytest.raises(msgspec.ValidationError, match="decks: 9 is out of range"):
        msgspec.json.decode(stored.replace(b'"decks":3', b'"decks":9'), type=Rules)
    with pytest.raises(InputError, match="upcard"):
        msgspec.structs.replace(rules, upcard="some")


def test_a_game_may_be_named_by_its_title():
    titles = ("Classic Canasta", "canasta-manzana", "American Samba", "samba international")
    games = ["classic", "manzana", "samba-american", "samba-international"]
    assert [load_rules(title).game for title in titles] == games


@pytest.mark.parametrize(
    ("option", "companion"),
    [
        ({"red_three_points": 0}, {"all_red_threes": 0}),
        ({"wild_melds": True}, {"wild_bonus": 2000}),
        ({"runs": True}, {"samba_bonus": 1500}),
        ({"samba_bonus": 1500}, {"runs": True}),
    ],
)
def test_a_house_rule_that_does_less_than_it_seems_gets_a_note(option, companion):
    (note,) = surprises(load_rules("classic", None, option))
    assert next(iter(companion)) in note
    assert surprises(load_rules("classic", None, option | companion)) == []
    assert not any(surprises(load_rules(game)) for game in GAMES)


def test_readings_follow_the_rules_in_force():
    def mention(word, game, **options):
        return any(word in sentence for sentence in readings(load_rules(game, None, options)))

    assert mention("jokers", "manzana")
    assert not mention("jokers", "manzana", jokers=0)
    assert mention("unshuffled", "samba")
    assert not mention("unshuffled", "samba", stock_end="shuffle_pile")
    assert not mention("lay-down", "classic")
    assert not mention("single draws", "manzana", stock_end="captures")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (HOUSE_FILE, "utf-8"),
        (HOUSE_FILE.replace("\n", "\r\n"), "utf-8-sig"),
        (HOUSE_FILE.replace("\n", "\r\n"), "utf-16"),
        ("# Renée\u2019s rules\n" + HOUSE_FILE, "cp1252"),
        (HOUSE_FILE.upper(), "utf-8"),
        (HOUSE_FILE.replace('"', ""), "utf-8"),
        (HOUSE_FILE.replace('"samba"', "“Samba”"), "utf-8"),
        (HOUSE_FILE.replace("false", "no  # too slow"), "utf-8"),
        (HOUSE_FILE.replace("false", '"No"').replace("= 4", '= "4"'), "utf-8"),
        (HOUSE_FILE.replace("500", ",500").replace("000", ",000"), "utf-8"),
        (HOUSE_FILE.replace(", ", ",  # next\n    "), "utf-8"),
        (HOUSE_FILE.replace("0, 1500, 3000, 8000", '"0","1,500","3,000","8,000"'), "utf-8"),
        (HOUSE_FILE.replace("jokers", "[rules]\njokers"), "utf-8"),
        (HOUSE_FILE.replace("opening_from", "Opening from"), "utf-8"),
    ],
    ids=lambda _: "",
)
def test_a_rule_file_as_people_save_it(rule_file, text, encoding):
    assert load_rules(rule_file(text, encoding)) == load_rules("samba", None, HOUSE)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "must name the game"),
        ('game = "other.toml"', "unknown game"),
        (HOUSE_FILE + "jokers = 5", "given twice .at line 6"),
        (HOUSE_FILE + "JOKERS = 5", "jokers: given twice"),
        (HOUSE_FILE.replace(", ", ",\n") + "draw: 1\n", "at line 9.*name = value"),
        (HOUSE_FILE + "samba_bonus = 1.000", "samba_bonus: .* write 1000"),
        (HOUSE_FILE + "players = many", "players: 'many' is not a whole number"),
        (HOUSE_FILE + "draw = " + "[" * 5000, "too deeply nested"),
        (HOUSE_FILE + "#" * 100_000, "limit of 100,000 bytes"),
    ],
    ids=lambda text: text[-20:],
)
def test_a_bad_rule_file_is_named_with_the_cause(rule_file, text, cause):
    with pytest.raises(InputError, match=rf"house\.toml.*{cause}"):
        load_rules(rule_file(text))


def test_arguments_override_the_file(rule_file):
    path = rule_file(HOUSE_FILE + "players = 6")
    assert load_rules(path).players == 6
    assert load_rules(Path(path), 2, {"JOKERS": 1}) == load_rules("samba", 2, HOUSE | {"jokers": 1})


def test_a_file_never_hides_a_preset(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("samba", "house"):
        Path(name).write_text(HOUSE_FILE)
    assert load_rules("samba").changes() == {}
    assert load_rules("house").changes() == HOUSE


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_a_written_rule_file_reads_back_with_or_without_its_comment_signs(rule_file, game, players):
    rules = load_rules(game, players, {"upcard": "any", "opening_points": 40, "opening_from": ""})
    text = rules_toml(rules)
    uncommented = text.replace("\n# ", "\n")
    assert load_rules(rule_file(text)) == load_rules(rule_file(uncommented)) == rules
    assert list(msgspec.toml.decode(uncommented)) == ["game", "players", *OPTIONS]


def test_the_example_files():
    assert load_rules(ROOT / "examples/manzana-52.toml").changes() == {"jokers": 0}
    assert load_rules(ROOT / "examples/american-samba.toml").changes() == {
        "wilds_on_canasta": False,
        "naturals_per_wild": 2,
    }


def test_the_manual_has_the_true_options_and_examples(rule_file):
    page = (ROOT / "docs/rules.md").read_text(encoding="utf-8")
    games = [*map(load_rules, MAIN_GAMES), load_rules("classic", 2)]
    for manzana, samba, classic, for_two in zip(*map(option_rows, games), strict=True):
        both = classic.marked + f" ({for_two.marked})" * (for_two.value != classic.value)
        cells = [manzana.marked, samba.marked, both, samba.range, samba.meaning]
        assert f"| `{samba.name}` | {' | '.join(cells)} |" in page
    sambas = [load_rules(game) for game in GAMES if game == "samba" or game not in MAIN_GAMES]
    for samba, *others in zip(*map(option_rows, sambas), strict=True):
        row = f"| `{samba.name}` | {' | '.join(other.marked for other in others)} |\n"
        assert (row in page) == any(other.value != samba.value for other in others)
    examples = dict(re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL))
    assert load_rules(rule_file(examples["toml"])).target == 15000
    exec(examples["python"], {})
