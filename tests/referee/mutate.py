"""Near misses made from legal deal logs."""

import pickle
from copy import deepcopy

from .deal import Deal, replay
from .options import DEFAULTS, VARIANTS
from .random_rules import FAMILY_FLAGS, FAMILY_RANGES, KINDS_TO_GO_OUT, is_playable, random_options
from .turn_edits import ANY_CARD, TAKES, TURN_CHANGES, TurnEdit

__all__ = ["mutate", "random_options"]

ENDS = ("out", "stalled", "stock")


def mutate(log, rng):
    """A changed copy of a legal log: well formed, usually illegal. `rng` is a `random.Random`.

    Nearly always one turn changes. Half of those logs then stop at that turn, so that a verdict
    tells whether the turn itself is legal. No play is ever left without cards.
    """
    while True:
        mutant = pickle.loads(pickle.dumps(log))  # a deep copy, but far quicker
        if rng.random() < 0.15:
            rng.choice(LOG_CHANGES)(mutant, rng)
        else:
            _change_a_turn(mutant, rng)
        if mutant != log:
            return mutant


def _change_a_turn(log, rng):
    turns = log["turns"]
    lively = [i for i, turn in enumerate(turns) if "plays" in turn or turn["take"] != "stock"]
    everywhere = range(len(turns))
    index = rng.choice(rng.choice([everywhere, everywhere[-6:], *[lively or everywhere] * 3]))
    deal = replay(log | {"turns": turns[:index]})
    before = deepcopy(turns[index])
    while turns[index] == before:
        edit = TurnEdit(deal, turns[index], rng)
        rng.choice(TURN_CHANGES)(edit)
        edit.tidy()
    if rng.random() < 0.5:
        del turns[index + 1 :]
    if rng.random() < 0.5 or index + 1 == len(turns):
        _drop_results(log)


def _drop_results(log):
    log.pop("end", None)
    log.pop("scores", None)


def _play_on(log, rng):
    deal = replay(log)
    turn = {"seat": deal.seat, "take": rng.choice(TAKES)}
    if turn["take"] != "none":
        turn["discard"] = rng.choice(deal.hand or ANY_CARD)
    log["turns"].append(turn)


def _stop_early(log, rng):
    turns = log["turns"]
    del turns[rng.choice([len(turns) - 1, rng.randrange(len(turns))]) :]


def _drop_a_turn(log, rng):
    log["turns"].pop(rng.randrange(len(log["turns"])))


def _repeat_a_turn(log, rng):
    index = rng.randrange(len(log["turns"]))
    log["turns"].insert(index, deepcopy(log["turns"][index]))


def _wrong_end(log, rng):
    log["end"] = rng.choice(ENDS)


def _wrong_scores(log, rng):
    scores = replay(log).scores
    scores[rng.randrange(2)] += rng.choice([-100, -5, 5, 200])
    log["scores"] = scores


def _wrong_reshuffle(log, rng):
    cards = log.get("reshuffled")
    if not cards:
        return
    index = rng.randrange(len(cards))
    match rng.randrange(4):
        case 0:
            del log["reshuffled"]
        case 1:
            del cards[index]
        case 2:
            cards[index] = rng.choice(ANY_CARD)
        case 3:
            rng.shuffle(cards)


def _wrong_cards(log, rng):
    places = [*log["hands"], log["pile"], log["stock"]]
    place = rng.choice([place for place in places if place])
    card = place.pop(rng.randrange(len(place)))
    if rng.random() < 0.5:
        place.append(rng.choice(ANY_CARD))
    else:
        rng.choice(places).append(card)


def _other_house_rule(log, rng):
    """The same turns under a changed option of `DEFAULTS`, in a log that already uses those."""
    options = log.get("rules", {})
    if log["game"] not in VARIANTS and not options.keys() & DEFAULTS.keys():
        return
    rules = Deal(log).rules
    changes = {name: not getattr(rules, name) for name in FAMILY_FLAGS}
    changes |= {name: rng.randint(*ends) for name, ends in FAMILY_RANGES.items()}
    changes |= {name: min(getattr(rules, name) + 1, 5) for name in KINDS_TO_GO_OUT}
    change = dict([rng.choice(list(changes.items()))])
    if is_playable(rules._replace(**change)):
        log["rules"] = options | change
        _drop_results(log)


LOG_CHANGES = [
    _play_on,
    _stop_early,
    _drop_a_turn,
    _repeat_a_turn,
    _wrong_end,
    _wrong_scores,
    _wrong_reshuffle,
    _wrong_cards,
    _other_house_rule,
]
