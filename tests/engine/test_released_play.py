"""Released policies never change their play under released rules, since stored runs replay them.

The playthroughs show what moved when a signature does. If only the wording of a transcript has
changed, write them again with: python -m engine.test_released_play (from tests/)
"""

import json
from pathlib import Path

import msgspec
import pytest

from playing import FAMILY, TABLES, cell_of, logs_of
from simkit import load_rules, transcript_of
from simkit.rules.presets import GAMES
from simkit.rules.ruleset import stored_rules
from simkit.runs.workers.chunk import signature
from simkit.strategies import library

TESTS = Path(__file__).parents[1]
AS_FIRST_RELEASED = {"joins": "all"}
JOINS = {"samba-international": "none", "samba-american": "groups", "bolivia": "groups"}
SOME_TABLES = [("manzana", 2), ("samba", 4), ("classic", 2), ("bolivia", 4)]

SIGNATURES = {
    "random": "0d9c25f4 5c10c44b 90c83b15 f986cb80 68540ed9 a433d774",
    "greedy": "ca62d9b7 ee60c85f 5ad481c1 2287b66c d5d1ac51 a6870497",
    "club": "8a22e7b6 219a3e15 a6b99fa5 a83ff702 e900ab25 0a57d3dc",
    "expert": "cde064a3 5cbb9504 8f9519c1 a135d781 3e0c1f02 0e1e463a",
    "master": "ed04c3c0 6a80a127 30ad78b8 6a307a19 fa22a301 277ae702",
    "grandmaster": "ae9ec600 7e2685c3 d2fece87 bb2c5874 4aa083ca 5a49f9fd",
    "blitz": "ad4d0f33 700a4173 046dffac 7510b910 0119d248 a5804d7d",
}


FAMILY_SIGNATURES = {
    "random": "0338b470 15d7cf47 d921a3ee f5bbe9e2 cab25589 c348ac97",
    "greedy": "e00c2505 37e34d74 24ed469e 5b4b0540 a3a87f9f d7067e79",
    "club": "d24004f1 d0b8151b df93b470 31defd52 f9352687 ff5d34d0",
    "expert": "0cd53e1d 878463af 1370275f f2028a0d 4e692d64 c3a16e6b",
    "master": "ff3861f9 0ba290d0 8ca17148 4c51e370 cb9eef64 dfcbe408",
    "grandmaster": "800ca92e e9f5f961 773204c4 14f95f91 b4945027 bca0f4bd",
    "blitz": "e5155dda 451c53ce dcc169a4 b5b2fe91 5b910786 1ccb2297",
}
DISCARD_SIGNATURES = {
    "random": "7eb9122a 9888b89a 9c1c015b 54d0cf5a",
    "lowest": "d4261640 6049b470 bdcfd61d 46e8a0e0",
    "highest": "9ff0f54d 2ae7d61e f843402e 780ee443",
    "rarest": "4c4db068 ccd09255 762248ee 6ffb756b",
    "loneliest": "de5cc5f1 64c14ea7 ea808709 c25c8bef",
    "copycat": "999d4663 13d4fb0b 3c1063b9 36c1700c",
    "safest": "6fc9084a ef12615b 193cfc8f 52fe47cf",
    "bait": "3757c55d dc5bcd60 12754d7d ed330bc7",
    "blocker": "b906e204 42c4dcd8 80bd7576 b07dc24f",
    "blend": "fc3d3f79 456fe478 de3487d7 2175fffd",
    "careful": "6d62ef2e 1ed3030f bf86e134 a85403c8",
    "shrewd": "c5dba323 587fbeb6 e11c3c8c 0f6aaecb",
    "wary": "fed92d2e 1afada8d 3aed96d4 69d44f06",
}
LOOK_AHEAD_SIGNATURES = "2b351cb2 09cc0f8c 7828524a 73fa835e"


def signatures(policy, tables, deals):
    cells = (cell_of(*table, policy, options=AS_FIRST_RELEASED) for table in tables)
    return " ".join(signature(cell, deals)[:8] for cell in cells)


def playthrough(game):
    ((_, log),) = logs_of(cell_of(game, None, "grandmaster", "club"), 1)
    return transcript_of(log) + "\n"


@pytest.mark.parametrize("policy", SIGNATURES)
@pytest.mark.parametrize(
    ("tables", "deals", "then"), [(TABLES, 3000, SIGNATURES), (FAMILY, 500, FAMILY_SIGNATURES)]
)
@pytest.mark.slow
def test_play_is_as_it_was(tables, deals, then, policy):
    assert signatures(policy, tables, deals) == then[policy]


@pytest.mark.parametrize("discard", library.strategies("discard"))
@pytest.mark.slow
def test_every_discard_plays_as_it_did(discard):
    assert signatures(f"club:discard={discard}", SOME_TABLES, 1000) == DISCARD_SIGNATURES[discard]


@pytest.mark.slow
def test_grandmaster_looks_ahead_as_it_did():
    assert signatures("grandmaster:worlds=16", SOME_TABLES, 400) == LOOK_AHEAD_SIGNATURES


@pytest.mark.slow
def test_the_networks_for_fewer_joins_play_as_they_did():
    cells = (cell_of(*table, "grandmaster") for table in (("samba-american", 2), ("bolivia", 4)))
    assert [signature(cell, 300)[:8] for cell in cells] == ["a8207b55", "bda51d4d"]


@pytest.mark.slow
def test_search_plays_as_it_did():
    assert signatures("search", SOME_TABLES[:2], 1500) == "d4a005f4 ea886160"


def test_the_presets_are_as_they_were():
    """Deal logs and saved games hold only their differences from a preset."""
    lines = (TESTS / "formats-0.3/presets.jsonl").read_text(encoding="utf-8").splitlines()
    assert len(lines) == len(TABLES + FAMILY)
    for then in map(json.loads, lines):
        table = then["game"], then["players"]
        stored, named = (
            json.loads(msgspec.json.encode(rules))
            for rules in (stored_rules(*table, {}), load_rules(*table))
        )
        assert stored == then | AS_FIRST_RELEASED
        assert named == then | {"joins": JOINS.get(then["game"], "all")}


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.slow
def test_the_playthroughs_are_as_they_were(game):
    assert playthrough(game) == (TESTS / f"playthroughs/{game}.txt").read_text(encoding="utf-8")


if __name__ == "__main__":
    for name in GAMES:
        (TESTS / f"playthroughs/{name}.txt").write_text(playthrough(name), encoding="utf-8")
