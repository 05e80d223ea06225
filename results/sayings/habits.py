"""`grandmaster` with a habit forced on it, or `master` if `as_master` is 1.

Any other parameter is 1 to follow a saying, or -1 to flout it.
"""

from simkit.policies import built_in
from simkit.view import THEM, US, is_black_three, is_natural, rank_of

NUDGE = 100  # points by which a habit sways the value of a discard
masters_play, masters_value = built_in("play", "master"), built_in("discard", "master")
own_play, own_value = built_in("play", "grandmaster"), built_in("discard", "grandmaster")


def discard(view, card, bait=0, copycat=0, throw_low=0, save_threes=0, keep_middle=0, as_master=0):
    rank, natural = rank_of(card), is_natural(card)
    liking = bait * (natural and view.held(rank) == 3)
    liking += copycat * (natural and view.thrown(view.next_seat, rank) > 0)
    liking += throw_low * (natural and rank <= 7 and not view.opened(THEM))
    liking -= save_threes * (is_black_three(card) and view.pile_size < 5)
    liking -= keep_middle * (8 <= rank <= 10)
    value = masters_value(view, card) if as_master else own_value(view, card)
    return value + NUDGE * liking


def play(view, open_early=0, lay_triples=0, play_on=0, runs_first=0, as_master=0):
    is_free = not view.capturing and view.stock_size >= view.rules.draw * view.rules.players
    can_go_out = view.can_go_out()
    if can_go_out and play_on < 0:
        view.go_out()
        return
    if can_go_out and play_on > 0 and is_free and view.table_score(US) > view.table_score(THEM):
        if view.open():
            view.table_everything()
        return
    if is_free and not can_go_out:
        if open_early < 0 and view.turn < 3 * view.rules.players and not view.opened(US):
            return
        if open_early > 0:
            view.open()
        if view.opened(US) and runs_first > 0:
            view.extend_runs()
            view.lay_runs()
        if view.opened(US) and (lay_triples > 0 or runs_first < 0):
            for rank in view.ranks_with(3) if lay_triples > 0 else view.playable_ranks:
                view.table_rank(rank)
    if as_master:
        masters_play(view)
    else:
        own_play(view)
