"""The tables, against counts that the referee makes from the deal logs of the same run."""

import math
from collections import defaultdict

import msgspec
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from logged_rows import dealt_facts, sides_of_log
from simkit import load_rules
from simkit.counting.measures import BOTH, merge
from simkit.policies import load_policy
from simkit.runs.playing.runner import play_run
from simkit.runs.request.spec import Cell, RunSpec
from simkit.runs.rows.tallies import FULL
from simkit.runs.workers.chunk import log_deal, play_chunk
from simkit_analysis import summary
from simkit_analysis.stats import intervals
from simkit_analysis.tables.catalogue import TABLES, Frames
from simkit_analysis.tables.subjects import Subjects, Tallies

tally = FULL.tally
SHORT = {"target": 2500, "opening_from": [0, 500, 1500], "opening_points": [15, 50, 90, 120]}
CASES = {
    "samba": ("samba", {}, ("club", "club"), 40, {}),
    "bolivia": ("bolivia", {}, ("club", "greedy"), 30, {}),
    "manzana": ("manzana", {}, ("club", "random"), 60, {}),
    "classic from totals": ("classic", {}, ("club", "club"), 40, {"totals": (3000, -5)}),
    "samba in pairs": ("samba", {}, ("club", "greedy"), 15, {"legs": 2}),
    "manzana matches": ("manzana", SHORT, ("greedy", "greedy"), 20, {"matches": True}),
    "pairs of matches": ("classic", SHORT, ("club", "greedy"), 6, {"legs": 2, "matches": True}),
}


def make_cell(game, options, names, **shape):
    rules = load_rules(game, options=options)
    return Cell(rules, tuple(load_policy(name, rules=rules) for name in names), 5, **shape)


def logged_sides(cell, units):
    """A dict for each side of each deal. Only the referee says when a match is over."""
    sides = []
    for unit, leg in ((unit, leg) for unit in range(units) for leg in range(cell.legs)):
        totals, match = cell.totals, []
        while True:
            index = len(match) // 2
            log = log_deal(cell, unit, leg, index, totals)
            for side in sides_of_log(log):
                side |= dealt_facts(log, side["side"])
                match.append(side | {"unit": unit, "index": index, "owner": side["side"] ^ leg})
            totals = tuple(side["total"] + side["score"] for side in match[-2:])
            if not cell.matches or (max(totals) >= cell.rules.target and totals[0] != totals[1]):
                break
        for side in match:
            side |= {"wins": totals[side["side"]] == max(totals), "length": len(match) // 2}
        sides += match
    return sides


def expected(table, row, s, rules):
    """What one side of one deal adds above and below the bar of a table's row."""
    name, opened = row["name"], s["opened_turn"] is not None
    groups = [meld for meld in s["melds"] if meld["kind"] == "group"]
    runs = [meld for meld in s["melds"] if meld["kind"] == "run"]
    wilds = [meld for meld in s["melds"] if meld["kind"] == "wild"]
    made = [m for m in s["melds"] if m["length"] >= rules.canasta_size and m["rank"] != 3]
    begins, moves_first = s["index"] == 0, s["first"] % 2 == s["side"]
    points = {
        "table_points": s["table_points"],
        "clean": s["clean"] * rules.clean_bonus,
        "dirty": s["dirty"] * rules.dirty_bonus,
        "sambas": s["sambas"] * rules.samba_bonus,
        "wild_canastas": s["wild_canastas"] * rules.wild_bonus,
        "out": s["out"] * rules.going_out_bonus,
        "concealed": s["out"] * s["concealed"] * rules.concealed_bonus,
        "red_three_points": s["red_three_points"],
        "hand_points": -s["hand_points"],
        "score": s["score"],
    }

    def alike(things):
        keys = {"kind", "rank", "length", "wilds", "suit", "size"} & row.keys()
        return sum(all(thing[key] == row[key] for key in keys) for thing in things), 1

    match table, name:
        case ("score_parts", _) | ("scores", "score"):
            return points[name], 1
        case "score_shares", _:
            return points[name.removesuffix("_of_score")], s["score"]
        case "bonuses", "concealed":
            return s["out"] and s["concealed"], 1
        case "bonuses", "all_red_threes":
            return s["red_threes"] == 2 * rules.decks, 1
        case "bonuses", "uncovered":
            return s["red_three_points"] < 0, 1
        case "bonuses" | "captures", _ if name.startswith("any_"):
            return s[name[4:]] > 0, 1
        case ("bonuses", _) | (
            _,
            "groups" | "runs" | "wild_melds" | "joins" | "captures" | "turns" | "pile_turned",
        ):
            return s[name], 1
        case "red_threes", _:
            against = row["state"] == "not covered"
            return (s["red_threes"], s["red_three_points"] < 0) == (row["number"], against), 1
        case "melds", "canastas":
            return sum(meld in made for meld in groups), len(groups)
        case "melds", "sambas":
            return sum(meld in made for meld in runs), len(runs)
        case "melds", "wild_canastas":
            return sum(meld in made for meld in wilds), len(wilds)
        case "wild_melds", _:
            return alike(wilds)
        case "melds", "finished":
            return tuple(sum(1 + m["joins"] for m in melds) for melds in (made, s["melds"]))
        case "meld_lengths", _:
            return alike(s["melds"])
        case "group_ranks" | "group_wilds" | "group_shapes", _:
            return alike(groups)
        case "run_suits" | "run_spans", _:
            return alike(runs)
        case "capture_sizes", _:
            return alike(s["piles"])
        case "captures", "points":
            return s["captured_points"], 1
        case "captures", _:
            way = name.partition("by_")[2]
            sizes = [pile["size"] for pile in s["piles"] if way in ("", pile["by"])]
            return (sum(sizes), len(sizes)) if name.startswith("size") else (len(sizes), 1)
        case "closure", _:
            return name == f"ended_{s['end']}", 1
        case "closure_curve", _:
            return s["turns"] <= row["turn"], 1
        case "deal_lengths", _:
            return s["turns"] <= row["value"], 1
        case _, "out_by_seat":
            return s["out_seat"] == row["seat"], 1
        case _, "out_by_place":
            return s["out_seat"] == (s["first"] + row["place"] - 1) % rules.players, 1
        case _, "needs":
            return s["minimum"] == row["minimum"], 1
        case "opening_minimums", _ if s["minimum"] != row["minimum"]:
            return 0, 0
        case _, "never_opens":
            return not opened, 1
        case _, "opening_turn":
            return (s["opened_turn"] + 1, 1) if opened else (0, 0)
        case "opening_curve", _:
            return opened and s["opened_turn"] < row["turn"], 1
        case "scores", _:
            return s["score"] <= row["value"], 1
        case "score_bands", _:
            return row["lowest"] <= s["score"] <= row["highest"], 1
        case _, "first_margin":
            return s["margin"] if moves_first else -s["margin"], 1
        case _, "first_ahead":
            return s["margin"] > 0 if moves_first else s["margin"] < 0, 1
        case _, "first_wins":
            return begins and s["wins"] == moves_first, begins
        case _, "match_length":
            return 1, begins
        case _, "unfinished":
            return 0, begins
        case "matches" | "match_lengths", _:
            return begins and s["length"] <= row.get("deal", row["value"]), begins
        case "match_wins", _:
            return begins and s["wins"], begins
        case "starting_hands", _:
            return (s["margin"], 1) if s[name] == row["number"] else (0, 0)
        case "leads", _:
            top = math.inf if "more" in row["figure"] else row["lead"] + row["width"]
            inside = max(row["lead"], 1) <= s["lead"] < top
            return inside and s["wins"], inside
    raise AssertionError(f"nothing checks {name} in {table}")


def sides_of(row, sides, cell):
    if row["side"] == "":
        return [side for side in sides if side["side"] == 0]
    if row["side"] != "both":
        return [side for side in sides if side["side"] == int(row["side"])]
    return [side for side in sides if cell.policies[side["owner"]].name == row["policy"]]


@pytest.fixture(scope="module", params=CASES)
def played(request, tmp_path_factory):
    game, options, names, units, shape = CASES[request.param]
    cell = make_cell(game, options, names, **shape)
    spec = RunSpec("compare" if cell.legs == 2 else "run", (cell,), (units,))
    run = play_run(spec, tmp_path_factory.mktemp("run"))
    return run, Frames(Subjects([run])), logged_sides(cell, units)


@pytest.mark.slow
def test_every_figure_and_interval_agrees_with_the_logs(played):
    run, frames, sides = played
    cell, checked = run.cells[0], 0
    for table in TABLES:
        for row in frames[table].iter_rows(named=True):
            units = defaultdict(lambda: (0, 0))
            for side in sides_of(row, sides, cell):
                y, x = expected(table, row, side, cell.rules)
                units[side["unit"]] = units[side["unit"]][0] + y, units[side["unit"]][1] + x
            terms = [(1, y, y * y, x * y, x, x * x) for y, x in units.values()]
            moments = intervals.Moments(*map(sum, zip(*terms, strict=True)))
            assert (row["count"], row["of"]) == (moments.total, moments.base), (table, row)
            checked += 1
            if row["name"].startswith("percentile_"):
                assert 100 * row["count"] >= int(row["name"][11:]) * row["of"]
            elif table not in ("score_parts", "score_shares"):
                kinds = {"share": intervals.share, "per deal": intervals.rate}
                is_signed = row["name"] in ("score", "first_margin") or table == "starting_hands"
                of_others = intervals.mean if is_signed else intervals.amount
                estimate = kinds.get(row["unit"], of_others)(moments)
                wanted = [number if math.isfinite(number) else None for number in estimate]
                assert [row["value"], row["low"], row["high"]] == wanted, (table, row)
    assert checked > 200


def test_nothing_that_happened_is_left_out(played):
    _, frames, sides = played

    def total(table, **where):
        return frames.pooled(table).filter(True, **where)["count"].sum()

    assert total("wild_melds") == sum(side["wild_melds"] for side in sides)
    melds = sum(len(side["melds"]) - side["wild_melds"] for side in sides)
    assert total("meld_lengths") == total("group_shapes") + total("run_spans") == melds
    assert total("group_ranks") + total("run_suits") == melds
    assert total("red_threes") == total("score_bands") == len(sides)
    assert total("capture_sizes") == sum(len(side["piles"]) for side in sides)
    assert total("score_parts") == 2 * total("score_parts", name="score")  # the parts add up
    assert frames["closure"].filter(pl.col("name").str.starts_with("ended"))["count"].sum() == (
        len(sides) / 2
    )


def test_quantiles_are_the_order_statistics(played):
    run, frames, sides = played
    for row in frames["scores"].filter(pl.col("name") != "score").iter_rows(named=True):
        scores = sorted(side["score"] for side in sides_of(row, sides, run.cells[0]))
        assert row["value"] == scores[math.ceil(int(row["name"][11:]) * len(scores) / 100) - 1]
        assert row["low"] is None or row["low"] <= row["value"]
        assert row["high"] is None or row["high"] >= row["value"]


def test_the_margin_has_the_moments_of_the_units_differences(played):
    _, frames, sides = played
    margins = defaultdict(int)
    for side in sides:
        margins[side["unit"]] += side["margin"] * (side["owner"] == 0)
    found = frames.subjects.tallies[0].margin("score", 0)
    assert found[:3] == (len(margins), sum(margins.values()), sum(m * m for m in margins.values()))


def test_the_summary_has_the_reports_figures(played):
    run, frames, _ = played
    found = summary(run).filter(pl.col("name") != "margin")
    names = ("scores", "bonuses", "melds", "captures", "closure", "matches", "match_wins")
    parts = frames["score_parts"].filter(name="red_three_points")
    report = pl.concat([parts, *(frames[name] for name in names)])
    assert len(found) > 10
    assert found.join(report, pl.exclude("figure"), how="anti").is_empty()


@pytest.mark.slow
def test_tallies_are_the_same_however_the_units_are_split(played):
    cell = played[0].cells[0]
    chunk = play_chunk(cell, 0, 30)
    whole = merge([tally(chunk, cell)])
    pieces = [tally(play_chunk(cell, *span), cell) for span in ((11, 30), (0, 1), (1, 11))]
    assert_frame_equal(merge([merge(pieces[:2]), pieces[2]]), whole)


def test_the_margin_so_far_is_that_of_the_first_units():
    cell = make_cell("manzana", {}, ("club", "greedy"), legs=2)
    so_far = Tallies(tally(play_chunk(cell, 0, 100), cell), [cell]).margin_so_far(0)
    assert so_far[-1].units == 100
    for moments in so_far[::5]:
        first = Tallies(tally(play_chunk(cell, 0, moments.units), cell), [cell])
        assert moments == first.margin("score", 0)


@pytest.mark.parametrize("matches", [False, True])
def test_sums_are_exact_beyond_64_bits(matches):
    richest = dict.fromkeys(("clean_bonus", "dirty_bonus", "samba_bonus"), 10_000)
    cell = make_cell("samba", richest | {"target": 1_000_000}, ("club", "club"), matches=matches)
    tables = play_chunk(cell, 0, 3 if matches else 200)
    units = tables["deals"].group_by("unit").agg(pl.sum("score_0") + pl.sum("score_1"))["score_0"]
    merged = tally(tables, cell)
    for _ in range(32):
        merged = merge([merged, merged])
    found = Tallies(merged, [cell]).moments("score", 0, BOTH)
    assert found.squares == sum(score**2 for score in units) << 32 > 2**64
    assert found.total == sum(units) << 32


def test_a_match_that_nobody_wins_is_unfinished(tmp_path):
    cell = make_cell("manzana", {"target": 1_000_000}, ("greedy", "random"), matches=True)
    frames = Frames(Subjects([play_run(RunSpec("run", (cell,), (3,)), tmp_path)]))
    assert frames["matches"].filter(name="unfinished")["count"].item() == 3
    assert frames["matches"].filter(name="match_length")["value"].item() == 200
    assert frames["match_wins"]["count"].to_list() == [0, 0]


def test_a_policy_that_meets_its_twin_gains_no_false_precision(tmp_path):
    one = make_cell("manzana", {}, ("club", "greedy"), legs=2)
    twin = msgspec.structs.replace(one.policies[1], name="twin")
    other = msgspec.structs.replace(one, policies=(one.policies[0], twin))
    rows = []
    for cells in ((one,), (one, other)):
        run = play_run(RunSpec("compare", cells, (200,) * len(cells)), tmp_path / str(len(cells)))
        rows.append(Frames(Subjects([run]))["scores"].filter(policy="club", name="score"))
    assert rows[1]["of"].item() == 2 * rows[0]["of"].item()
    assert rows[1]["low", "high"].row(0) == pytest.approx(rows[0]["low", "high"].row(0))
