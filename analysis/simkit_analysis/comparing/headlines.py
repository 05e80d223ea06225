"""What each chart of a comparison shows, in a line that can head it, or else its question."""

import polars as pl

from simkit.inputs.messages import counted, listed
from simkit_analysis.comparing import verdicts, wording
from simkit_analysis.comparing.comparison import Comparison
from simkit_analysis.comparing.gains import gains_of
from simkit_analysis.tables.numbers import margin_shown
from simkit_analysis.tables.summary import in_game


def of_ranking(comparison: Comparison) -> str:
    where, ranking = in_game([comparison.run]), comparison.ranking
    if len(ranking) == 2:
        first, second = ranking["policy"]
        if ranking["tier"].n_unique() == 1:
            return "Which is better{}, {} or {}?".format(where, *comparison.policies)
        return f"{first} beats {second}{where}"
    entries = wording.entries(comparison)
    noun = "discards" if wording.ranks_discards(comparison) else "policies"
    field = f"{len(entries)} {noun}{f' against {comparison.against}' if comparison.against else ''}"
    best, *tied = comparison.leaders
    if not tied:
        return f"{best} is the best of {field}{where}"
    if _last_leader(comparison) == len(entries):
        return f"Which is the best of {field}{where}?"
    if len(tied) > 2:
        return f"The best of {field}{where} is one of the first {_last_leader(comparison)}"
    return f"The best of {field}{where} is {listed([best, *tied], 'or')}"


def _last_leader(comparison: Comparison) -> int:
    return 1 + max(map(wording.entries(comparison).index, comparison.leaders))


def of_payoffs(comparison: Comparison) -> str:
    first, *others = comparison.ranking["policy"]
    if len(others) == 1:
        return of_ranking(comparison)
    found = wording.payoffs(comparison)
    beaten = sum(lead > 0 and clear for lead, clear in (found[first, other] for other in others))
    if not beaten:
        return f"Who beats whom{in_game([comparison.run])}?"
    count = "all" if beaten == len(others) else beaten
    return (
        f"{first} clearly beats {count} of its {len(others)} opponents{in_game([comparison.run])}"
    )


def of_differences(comparison: Comparison) -> str:
    best, second = wording.entries(comparison)[:2]
    if second in comparison.leaders:
        return f"Against {comparison.against}, does {best} do better than {second}?"
    return f"Against {comparison.against}, {best} does better than {second}"


def of_parts(comparison: Comparison) -> tuple[str, pl.DataFrame]:
    """For the first policy of the chart, with the rows of the parts that it names."""
    parts = wording.rated_parts(comparison)
    policy = parts["policy"][0]
    own = parts.filter(policy=policy)
    is_ahead = own["margin"].sum() >= 0
    clear, is_most = gains_of(own, is_ahead, claims=parts["policy"].n_unique())
    if clear.is_empty():
        return f"Where does the margin of {policy} come from?", clear
    verb, names = "gains" if is_ahead else "loses", listed(clear["part"].str.to_lowercase(), "and")
    return f"{policy} {f'{verb} most' if is_most else f'clearly {verb}'} from {names}", clear


def of_progress(comparison: Comparison) -> str:
    first, row = wording.entries(comparison)[0], wording.leading_pairing(comparison)
    second = row["b" if row["a"] == first else "a"]
    margin = margin_shown(row if row["a"] == first else verdicts.turned_round(row))[-1]
    deals = counted(row["deals"], "deal")
    return f"After {deals}, the margin of {first} over {second} is {margin} points a deal"
