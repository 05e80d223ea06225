"""`ask` about melds, captures and discards, about two runs, and in a chart's words."""

import json
from collections import Counter

import pytest
from matplotlib.text import Text

import simkit
from logged_rows import sides_of_log
from run_tools import cli, small_shards, three_cells
from simkit import InputError
from simkit.engine.convert import cards_of
from simkit.notation.card_words import parse_card
from simkit.notation.logs.checking import tables_of
from simkit.notation.logs.reading import parse_log
from simkit.runs.playing.runner import play_run
from simkit.runs.reading import folder, traced
from simkit_analysis import ask


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """Near twins on one seed, and the second of them on another."""
    twin = "club:min_pile=4"
    return [
        simkit.run("manzana", policy, deals=40_000, seed=seed, out=tmp_path_factory.mktemp("run"))
        for policy, seed in (("club", 1), (twin, 1), (twin, 2))
    ]


def texts(figure):
    figure.canvas.draw()
    return " ".join(text.get_text() for text in figure.findobj(Text)).replace("\n", " ")


@pytest.mark.parametrize("summary_only", [False, True])
def test_melds_and_captures_agree_with_the_logs(tmp_path, monkeypatch, summary_only):
    small_shards(monkeypatch, 1)  # some then have no capture
    policies = ["club", "random"]
    run = simkit.run("samba", policies, deals=12, seed=1, out=tmp_path, summary_only=summary_only)
    sides = [side for log in simkit.replay(run, range(12)) for side in sides_of_log(log)]
    melds = [(policies[s["side"]], meld["length"] >= 7) for s in sides for meld in s["melds"]]
    answer = ask(run, "length", by=["policy", "canasta"])
    found = answer.rows.unnest("group")["policy", "canasta", "count"].rows()
    assert (answer.of, {row[:2]: row[2] for row in found}) == ("melds", Counter(melds))
    products = [pile["size"] * side["margin"] for side in sides for pile in side["piles"]]
    answer = ask(run, "size * margin")
    assert answer.of == "captures"
    assert answer.rows["value"].item() == pytest.approx(sum(products) / len(products))


@pytest.mark.slow
@pytest.mark.parametrize("game", ["manzana", "samba"])
def test_discards_agree_with_the_logs(tmp_path, monkeypatch, game):
    monkeypatch.setattr(traced, "BATCH_TURNS", 400)
    run = simkit.run(game, ["club", "random"], deals=10, seed=1, out=tmp_path)
    found, lone = run.discards.collect().partition_by("deal", "turn", as_dict=True), []
    for log in simkit.replay(run, range(10)):
        tables = [table.copied() for table in tables_of(parse_log(log))]
        for number, turn in enumerate(log["turns"]):
            if "discard" not in turn:
                continue
            rows, after = found.pop((log["deal"], number)), tables[number + 1]
            thrown = parse_card(turn["discard"])
            hand = [*cards_of(after.hands[turn["seat"]]), thrown]
            ranks = Counter(card // 4 for card in hand)
            different = {(c // 4, c % 4 * (game == "samba" and c >= 16)) for c in hand}
            expected = sorted((rank, ranks[rank], rank in (1, 2)) for rank, _ in different)
            assert sorted(rows["rank", "held", "wild"].rows()) == expected
            has_suit = turn["discard"] == "JK" or (game == "samba" and thrown >= 16)
            name = turn["discard"] if has_suit else turn["discard"][:-1]
            assert rows.filter("thrown")["card", "hand_size", "policy"].rows() == [
                (name, len(hand), log["policies"][turn["seat"] % 2])
            ]
            lone.append(ranks[thrown // 4] == 1)
    assert not found
    answer = ask(run, "held = 1", where="thrown")
    assert (answer.of, answer.rows["value"].item()) == ("discards", sum(lone) / len(lone))


def test_deals_are_played_again_in_small_pieces_of_whole_units(tmp_path, monkeypatch):
    monkeypatch.setattr(traced, "BATCH_TURNS", 500)
    run = play_run(three_cells(100), tmp_path)
    batches = list(run.batches("turns", ["cell", "unit"]))
    assert max(map(len, batches)) < 700
    assert sum(batch.n_unique() for batch in batches) == 300


@pytest.mark.parametrize(
    ("expression", "read"),
    [
        ("length", {"deals": ["deal", "cell", "unit"], "melds": ["deal", "side", "length"]}),
        ("margin", {"deals": ["deal", "cell", "unit", "score_0", "score_1"]}),
    ],
)
def test_only_the_columns_that_are_needed_are_read(runs, monkeypatch, expression, read):
    asked, read_table = {}, folder.read_table

    def noting(path, shard, table, names):
        asked[table] = names
        return read_table(path, shard, table, names)

    monkeypatch.setattr(folder, "read_table", noting)
    ask(runs[0], expression)
    assert asked == read


def test_a_paired_difference_has_the_error_of_the_deals_differences(runs):
    one, other, _ = (run.deals.collect()["score_0"] for run in runs)
    paired, apart = (ask([runs[0], run], "score_0") for run in runs[1:])
    value, low, high = paired.rows["value", "low", "high"].row(0)
    assert value == pytest.approx((one - other).mean())
    assert (high - low) / 2 == pytest.approx(1.96 * (one - other).std() / 200, rel=0.08)
    reach = (apart.rows["high"] - apart.rows["low"]).item() / 2
    assert reach == pytest.approx(1.96 * (one.var() + other.var()) ** 0.5 / 200, rel=0.03)
    assert (paired.paired, apart.paired) == (True, False)
    assert paired.answers[1].rows.equals(ask(runs[1], "score_0").rows)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("expression", "stat"),
    [("score_0", "mean"), ("clean_0 > 0", "mean"), ("score_0", "sd"), ("turns", "median")],
)
def test_a_paired_difference_covers(runs, expression, stat):
    truth = ask(runs[:2], expression, stat=stat).rows["value"].item()
    rows = ask(runs[:2], expression, stat=stat, by="floor(deal / 200)").rows
    assert ((rows["low"] <= truth) & (truth <= rows["high"])).mean() >= 0.93


def test_the_command_takes_two_runs_whose_groups_differ(runs, tmp_path):
    words = "ask", runs[0].path, runs[1].path, "score", "--by", "policy", "--out", tmp_path
    data = json.loads(cli(*words, "--json").stdout)
    assert [(row["value"], row["count_1"], row["count_2"]) for row in data["rows"]] == [
        (None, 80_000, None),
        (None, None, 80_000),
    ]
    assert data["runs"] == ["club", "club:min_pile=4"]
    assert (data["title"], len(list(tmp_path.iterdir()))) == (data["question"], 3)
    with pytest.raises(InputError, match="one run or two"):
        ask(runs, "score")


def test_a_chart_has_words_and_units_and_draws_the_group_with_no_value(runs):
    answer = ask(runs[0], "hand_points", by="opened_turn", where="not went_out or end = 'out'")
    figure = answer.chart()
    drawn = texts(figure)
    assert "_" not in drawn
    assert "Turn of opening" in drawn
    assert figure.axes[0].get_xticklabels()[-1].get_text() == "none"
    assert len(figure.axes[0].collections[-1].get_offsets()) == answer.rows.height
    assert "Mean length, in cards" in texts(ask(runs[0], "length").chart())


def test_cells_go_by_their_names_and_have_no_trend(tmp_path):
    run = play_run(three_cells(100), tmp_path / "cells")
    answer = ask(run, "dealt_jokers", by="cell")
    assert answer.rows["group"].to_list() == [0, 1, 2]
    assert "rises" not in answer.title
    swept = cli("sweep", "manzana", "--vary", "jokers=0,4", "--deals", 40, "--out", tmp_path / "s")
    assert swept.exit_code == 0
    assert "jokers=4 (cell 1)" in texts(ask(tmp_path / "s", "turns", by="cell").chart())


def test_an_empty_answer_saves_no_chart(runs, tmp_path):
    done = cli("ask", runs[0].path, "turns", "--where", "turns < 0", "--out", tmp_path / "out")
    assert (done.exit_code, (tmp_path / "out").exists()) == (0, False)
    assert "no chart" in done.stdout
