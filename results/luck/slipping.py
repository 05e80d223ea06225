"""`grandmaster`, or `master` if `as_master` is 1, who makes a share of its choices at random."""

from simkit.policies import built_in

own_take, own_play = built_in("take", "grandmaster"), built_in("play", "grandmaster")
masters_take, masters_play = built_in("take", "master"), built_in("play", "master")
own_value, masters_value = built_in("discard", "grandmaster"), built_in("discard", "master")
any_take, any_play = built_in("take", "random"), built_in("play", "random")
any_card = built_in("discard", "random")


def take(view, slips=0.0, as_master=0):
    if view.random() < slips:
        return any_take(view)
    return masters_take(view) if as_master else own_take(view)


def play(view, slips=0.0, as_master=0):
    if view.random() < slips:
        any_play(view)
    elif as_master:
        masters_play(view)
    else:
        own_play(view)


def discard(view, slips=0.0, as_master=0):
    if view.random() < slips:
        return any_card(view)
    best, most = -1, -1e300
    for card in view.cards:
        value = masters_value(view, card) if as_master else own_value(view, card)
        if value > most:
            best, most = card, value
    return best
