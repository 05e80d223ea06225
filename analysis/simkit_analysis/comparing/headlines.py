"""What each chart of a comparison shows, in a line that can head it."""

from simkit.inputs.messages import counted, listed
from simkit_analysis.comparing import verdicts, wording
from simkit_analysis.comparing.comparison import Comparison
from simkit_analysis.tables.numbers import margin_shown
from simkit_analysis.tables.summary import in_game


def of_ranking(comparison: Comparison) -> str:
    where, ranking = in_game([comparison.run]), comparison.ranking
    if len(ranking) == 2:
        first, second = ranking["policy"]
        if ranking["tier"].n_unique() == 1:
            return f"{first} and {second} can't be told apart{where}"
        return f"{first} beats {second}{where}"
    entries = wording.entries(comparison)
    noun = "discards" if wording.ranks_discards(comparison) else "policies"
    field = f"{len(entries)} {noun}{f' against {comparison.against}' if comparison.against else ''}"
    best, *tied = comparison.leaders
    if not tied:
        return f"{best} is the best of {field}{where}"
    if len(tied) + 1 == len(entries):
        return f"There is no clear best of {field}{where}"
    if len(tied) > 2:
        return f"{best} comes first of {field}{where}, with {len(tied)} more too close to call"
    return f"{listed([best, *tied], 'and')} lead {field}{where}"


def of_payoffs(comparison: Comparison) -> str:
    first, *others = comparison.ranking["policy"]
    if len(others) == 1:
        return of_ranking(comparison)
    found = wording.payoffs(comparison)
    beaten = sum(lead > 0 and clear for lead, clear in (found[first, other] for other in others))
    count = "all" if beaten == len(others) else beaten or "none"
    return (
        f"{first} clearly beats {count} of its {len(others)} opponents{in_game([comparison.run])}"
    )


def of_differences(comparison: Comparison) -> str:
    best, second = wording.entries(comparison)[:2]
    if second in comparison.leaders:
        return f"Against {comparison.against}, {best} and {second} can't be told apart"
    return f"Against {comparison.against}, {best} does better than {second}"


def of_progress(comparison: Comparison) -> str:
    first, row = wording.entries(comparison)[0], wording.leading_pairing(comparison)
    second = row["b" if row["a"] == first else "a"]
    margin = margin_shown(row if row["a"] == first else verdicts.turned_round(row))[-1]
    deals = counted(row["deals"], "deal")
    return f"After {deals}, the margin of {first} over {second} is {margin} points a deal"
