"""Who takes part in a comparison, and under which names."""

from collections.abc import Sequence

from msgspec.structs import replace

from simkit.errors import InputError
from simkit.policies import discard_strategies
from simkit.policies.labels import leading_file, split_label
from simkit.policies.policy import Policy
from simkit.policies.shipped import built_in_part
from simkit.rules.ruleset import Rules
from simkit.runs.request.arguments import as_policy

MAX_POLICIES = 40
USUAL_BASE = "club"


def line_up(
    named: Sequence[str | Policy],
    rules: Rules,
    *,
    discards: bool,
    against: str | Policy | None,
    compiled: bool,
) -> tuple[list[Policy], int | None]:
    """The policies, each under a name of its own, and the place of `against` among them."""
    _check_count(len(named))
    if discards:
        policies = _discarders(named, rules, compiled)
    else:
        policies = [as_policy(policy, rules, compiled) for policy in named]
    place = None
    if against is not None:
        place = _place_of(against, policies)
        if place is None:
            place = len(policies)
            policies.append(as_policy(against, rules, compiled))
    if len(policies) < 2:
        raise InputError("A comparison needs two policies or more, or --discards.")
    _check_count(len(policies))
    return named_apart(policies), place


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


def discards_base(named: Sequence[str | Policy]) -> str | Policy:
    """The policy whose take and play all the discard strategies get."""
    return next((policy for policy in named if not _is_python_file(policy)), USUAL_BASE)


def _discarders(named: Sequence[str | Policy], rules: Rules, compiled: bool) -> list[Policy]:
    """Every built-in discard strategy and those of `named`, all with one take and one play."""
    base = as_policy(discards_base(named), rules, compiled)
    policies = [
        replace(base, name=name, discard=built_in_part("discard", name, rules), stands_for="")
        for name in discard_strategies()
    ]
    for given in named:
        policy = as_policy(given, rules, compiled)
        if _is_python_file(given) and not policy.discard.sources:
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
    return policies


def _is_python_file(policy: str | Policy) -> bool:
    if isinstance(policy, Policy):
        return False
    _, text = split_label(policy)
    file = leading_file(text)
    pieces = [file] if file else [piece for piece in text.split(":") if "=" not in piece]
    return any(piece.lower().endswith(".py") for piece in pieces)


def _check_count(policies: int) -> None:
    if policies > MAX_POLICIES:
        raise InputError(f"A comparison takes at most {MAX_POLICIES} policies, not {policies}.")
