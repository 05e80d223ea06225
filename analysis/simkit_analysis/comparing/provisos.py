"""What changes the meaning of a verdict."""

from simkit.rules.ruleset import MAX_MATCH_DEALS


def of_unfinished(unfinished: int, matches: int) -> str:
    if not unfinished:
        return ""
    which = (
        "No match ended"
        if unfinished == matches
        else f"{unfinished:,} of {matches:,} matches did not end"
    )
    return (
        f"{which} within {MAX_MATCH_DEALS} deals, and such a match counts as half a win for each."
    )


def of_totals(totals: tuple[int, int], favoured: str | None, hint: str = "") -> str:
    """The sentence on starting totals.

    `favoured` has the first total on either side. Without it the totals stay with the sides.
    """
    if favoured:
        return f"This is with {favoured} starting from {totals[0]:,} points against 0."
    if totals[0] != totals[1]:
        return (
            f"Side 0 started from {totals[0]:,} points and side 1 from {totals[1]:,}, so each "
            f"policy had the head start in half the play.{hint}"
        )
    return f"Both sides started from {totals[0]:,} points." if totals[0] else ""
