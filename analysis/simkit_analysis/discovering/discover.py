"""Searching for a strategy card, and then measuring it on fresh cards."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, cast

from msgspec.structs import replace

from simkit import defaults
from simkit.errors import InputError
from simkit.inputs.values import parse_integer, parse_name
from simkit.policies import load_policy, with_settings
from simkit.policies.policy import CARD_FILE, ROLES, Policy
from simkit.policies.strategy_cards import MAX_LINES
from simkit.runs.playing.searches import searching, started
from simkit.runs.request.arguments import as_policy
from simkit.runs.request.caveats import caveats
from simkit.runs.request.requests import Execution, Request, as_function
from simkit.runs.request.spec import Cell, check_count
from simkit.store.files import write_whole
from simkit.store.folder import Folder
from simkit.strategies.library import BLITZ, GRANDMASTER, MASTER
from simkit_analysis.discovering.example import example_of
from simkit_analysis.discovering.fitting import without
from simkit_analysis.discovering.plan import ROUNDS, Card, DiscoveryPlan, SavedDiscovery
from simkit_analysis.discovering.result import CardLine, Discovery
from simkit_analysis.discovering.search import Search
from simkit_analysis.discovering.terms import in_english
from simkit_analysis.document.leads import Lead
from simkit_analysis.policy_file import PolicyFile, refuse_policy_file
from simkit_analysis.stats.paired import weighted_sum
from simkit_analysis.tables.subjects import game_title

OPPONENTS = GRANDMASTER, MASTER
"""The search never plays these, so they show whether a card has only learnt its one opponent."""
RIVALS = {"discard": ("careful", "shrewd", "wary", BLITZ), "all": ("club", "expert", BLITZ)}

log = logging.getLogger("simkit")


@dataclass(frozen=True, kw_only=True)
class DiscoverRequest(Request[Discovery]):
    """Search for the best strategy card of so many `lines`, as `simkit discover` does.

    `part` is `discard`, or `all` for a card that also takes and plays. `start` plays the other
    parts, and if it is itself a card, the search begins with its lines. `deals` is how many pairs
    of deals the best cards of a round play, and `check` how many the verdict rests on.
    """

    NAME = "discover"
    FLAGS: ClassVar[Mapping[str, str]] = {"start": "--from"}
    part: str = defaults.DISCOVER_PART
    lines: int = defaults.DISCOVER_LINES
    start: str | Policy = defaults.DISCOVER_START
    deals: int = defaults.DISCOVER_DEALS
    check: int = defaults.DISCOVER_CHECK

    def carry_out(self) -> Discovery:
        refuse_policy_file(self.out, CARD_FILE)
        part, lines = parse_name(self.part, RIVALS, "part"), parse_integer(self.lines)
        if not 1 <= lines <= MAX_LINES:
            raise InputError(f"A card has 1 to {MAX_LINES} lines, not {lines:,}.")
        check_count(deals := parse_integer(self.deals))
        check_count(check := parse_integer(self.check))
        plan = DiscoveryPlan(
            **self.plan_fields(part=part),
            start=as_policy(self.start, self.in_force),
            part=cast(Any, part),
            lines=lines,
            race_pairs=deals,
            check_pairs=check,
        )
        with started(self.out, SavedDiscovery(plan=plan), self.threads) as folder:
            return finish(folder, self.execution)


discover = as_function(DiscoverRequest)


def finish(folder: Folder[SavedDiscovery], execution: Execution) -> Discovery:
    """Make the rounds that a folder lacks, measure the card, and write its files."""
    (path, saved), plan = folder, folder.record.plan
    tell = execution.progress or (lambda done, wanted: None)
    cell = Cell(plan.rules, (plan.start, load_policy(BLITZ, plan.rules)), 0)
    with searching(folder, [cell], execution) as pool:
        search = Search(plan, pool)
        while len(saved.cards) < ROUNDS:
            tell(len(saved.cards), ROUNDS + 1)
            saved.cards.append(search.next_card(saved.cards))
            saved.save(path)
        tell(ROUNDS, ROUNDS + 1)
        result = _measured(path, plan, search, saved.cards)
    from simkit_analysis.discovering.sheet import sheet_image

    write_whole(path, result.page.name, result.html().encode())
    write_whole(path, result.image.name, sheet_image(result))
    tell(ROUNDS + 1, ROUNDS + 1)
    return result


def _measured(path: Path, plan: DiscoveryPlan, search: Search, cards: list[Card]) -> Discovery:
    rules, fitter = plan.rules, search.fitter(cards[:-1])
    card = tuple(
        sorted(
            cards[-1],
            key=lambda line: (ROLES.index(line.part), fitter.worth(without(cards[-1], line))),
        )
    )
    shorter = [card]
    while len(shorter[-1]) > 1:
        shorter.append(fitter.shorter(shorter[-1]))
    versions = list(dict.fromkeys([*shorter, *(without(card, line) for line in card)]))
    best, other = (load_policy(name, rules) for name in OPPONENTS)
    policy, rivals = plan.playing(card), _rivals(plan)
    beside = [(policy, other), *((rival, each) for rival in rivals for each in (best, other))]
    pairs = [*((plan.playing(each), best) for each in versions), *beside]
    samples = search.margins(pairs, plan.check_pairs, 0)
    of_card = dict(zip(versions, samples, strict=False))
    leads = [
        Lead(one.name, opponent.name, sample.interval())
        for (one, opponent), sample in zip(
            [pairs[0], *beside], [samples[0], *samples[len(versions) :]], strict=True
        )
    ]
    lines = [
        CardLine(*line, in_english(line), weighted_sum(both, [1, -1]))
        for line in card
        for both in [[of_card[card], of_card[without(card, line)]]]
    ]
    file = PolicyFile(path, CARD_FILE, plan.command)
    file.write(policy, file.path_to_network(policy), f"On fresh cards it {leads[0].outcome}.")
    return Discovery(
        policy=replace(policy, name=str(file.path)),
        file=file.path,
        seed=plan.seed,
        check_seed=search.seed(0),
        notes=caveats([Cell(rules, (policy, best), 0)]),
        game=game_title(rules),
        house_rules=rules.changes(),
        others="" if plan.part == "all" else plan.start.name,
        card=lines,
        leads=leads,
        by_size={len(each): of_card[each].interval() for each in reversed(shorter)},
        example=example_of(fitter.choices["discard"], card, rules.runs),
    )


def _rivals(plan: DiscoveryPlan) -> list[Policy]:
    """The built-in rules, each in the card's place."""
    if plan.part == "all":
        return [load_policy(name, plan.rules) for name in RIVALS["all"]]
    return [
        replace(with_settings(plan.start, {"discard": name}, plan.rules), name=name)
        for name in RIVALS["discard"]
    ]
