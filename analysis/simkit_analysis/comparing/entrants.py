"""Who takes part in a comparison, and under which names."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from simkit.errors import InputError
from simkit.policies import discard_strategies
from simkit.policies.policy import Policy
from simkit.policies.shipped import built_in_part
from simkit.rules.ruleset import Rules
from simkit.runs.request.arguments import as_policy, is_python_file
from simkit.strategies import library

MAX_POLICIES = 40


class Entrants(NamedTuple):
    field: list[Policy]
    """All who play, each under a name of its own."""
    place: int | None
    """That of `against` among them."""
    base: str
    """With `discards`, the policy whose take and play they all have."""
    named: list[Policy]
    against: str | Policy | None
    """These two give the same field when a command names them."""


def line_up(
    named: Sequence[str | Policy],
    rules: Rules,
    discards: bool,
    against: str | Policy | None,
    compiled: bool,
) -> Entrants:
    """Load the policies of a comparison, and with `discards` add the built-in strategies."""
    _check_count(len(named))
    if discards and all(map(is_python_file, named)):
        named = [*named, library.DEFAULT]
    loaded = [as_policy(policy, rules, compiled) for policy in named]
    field, base, place = list(loaded), "", None
    if discards:
        field, base = _discarders(list(zip(map(is_python_file, named), loaded, strict=True)), rules)
    if against is not None:
        place = _place_of(against, field)
        if place is None:
            place, against = len(field), as_policy(against, rules, compiled)
            field.append(against)
        else:
            against = next((p for p in loaded if p.typed == field[place].typed), field[place].name)
    if len(field) < 2:
        raise InputError("A comparison needs two policies or more, or --discards.")
    _check_count(len(field))
    return Entrants(named_apart(field), place, base, loaded, against)


def _place_of(wanted: str | Policy, policies: list[Policy]) -> int | None:
    """A labelled policy answers to its label, to what that stands for, and to both together."""
    if isinstance(wanted, Policy):
        return policies.index(wanted) if wanted in policies else None
    for form in ("name", "typed", "stands_for"):
        names = [getattr(policy, form) for policy in policies]
        if wanted and wanted in names:
            return names.index(wanted)
    return None


def named_apart(policies: Sequence[Policy]) -> list[Policy]:
    """A name that comes again gets a number: `club`, `club (2)`."""
    apart: dict[str, Policy] = {}
    for policy in policies:
        name, number = policy.name, 1
        while name in apart:
            number += 1
            name = f"{policy.name} ({number})"
        apart[name] = replace(policy, name=name)
    return list(apart.values())


def _discarders(named: list[tuple[bool, Policy]], rules: Rules) -> tuple[list[Policy], str]:
    """Every built-in discard strategy and those named, with the first that is no Python file."""
    base = next(policy for is_file, policy in named if not is_file)
    policies = [
        replace(base, name=name, discard=built_in_part("discard", name, rules), stands_for="")
        for name in discard_strategies()
    ]
    for is_file, policy in named:
        if is_file and not policy.discard.sources:
            raise InputError(f"{policy.name} has no function called discard.")
        entry = replace(
            base, name=policy.name, discard=policy.discard, stands_for=policy.stands_for
        )
        twins = [at for at, other in enumerate(policies) if other.discard == entry.discard]
        unlabelled = [at for at in twins if not policies[at].stands_for]
        if entry.stands_for and unlabelled:  # a label renames a strategy that is there anyway
            policies[unlabelled[0]] = entry
        elif entry.stands_for or not twins:
            policies.append(entry)
    return policies, base.stands_for or base.name


def _check_count(policies: int) -> None:
    if policies > MAX_POLICIES:
        raise InputError(f"A comparison takes at most {MAX_POLICIES} policies, not {policies}.")
