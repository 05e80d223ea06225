"""The rules that a turn can break."""

REASONS = [""]


def _fault(reason: str) -> int:
    REASONS.append(reason)
    return len(REASONS) - 1


DEAL_OVER = _fault("the deal is already over")
WRONG_SEAT = _fault("it is another seat's turn")

NOTHING_TO_DRAW = _fault("there is no card to draw")
MUST_TAKE = _fault("the player must draw or capture while a card can be drawn")
NO_TOP = _fault("the top card alone can be taken only in single draws, once the stock is empty")
TOP_FITS_NO_RUN = _fault("the top card alone can be taken only onto a run that it extends")
EMPTY_PILE = _fault("the pile is empty")
STOCK_SPENT = _fault("the pile can't be captured once the stock is spent")
PILE_BLOCKED = _fault("the pile is blocked: its top card is not a natural")
ONE_ON_ONE = _fault("a player with one card may not capture a pile of one card")
MUST_CAPTURE = _fault("the capture is compulsory, since the top card fits a meld")
BAD_RESHUFFLE = _fault("`reshuffled` is missing, or is not the cards of the pile")
TURN_IS_OVER = _fault("this take ends the turn, with no plays and no discard")

PLAY_BEFORE_TAKE = _fault("no play may be made before the take")
NOT_PUT_DOWN = _fault("cards were picked for a play, and never put down")
NOT_IN_HAND = _fault("the card is not in the hand")
NO_SUCH_MELD = _fault("the side has no meld with that number")
NOTHING_ADDED = _fault("an add needs at least one card")
SELF_JOIN = _fault("a meld can't be joined to itself")
NO_JOINS = _fault("melds can't be joined in this game")
NO_RUN_JOINS = _fault("runs can't be joined in this game")
TOO_SHORT = _fault("a meld needs three cards")
TOO_FEW_NATURALS = _fault("a meld needs two naturals")
TOO_MANY_WILDS = _fault("the group would hold too many wilds")
WILDS_OUTWEIGH = _fault("the group would hold too few naturals for its wilds")
WILD_ON_CANASTA = _fault("a finished canasta takes no wilds in this game")
NATURAL_IN_WILD_MELD = _fault("a wild meld takes and joins only wilds")
WILD_CANASTA_CLOSED = _fault("a wild meld may not grow beyond a canasta")
TWIN_WILD_MELD = _fault("the side already has a wild meld")
CANASTA_CLOSED = _fault("a group may not grow beyond a canasta")
TWIN_GROUP = _fault("the side already has a group of that rank")
MIXED_RANKS = _fault("a group has one rank, and this game has no runs")
NOT_A_RUN = _fault("the naturals are neither of one rank nor consecutive in one suit, 4 to ace")
WILD_IN_RUN = _fault("a run takes no wilds")
SAMBA_CLOSED = _fault("a run may not grow beyond a samba")
NO_BLACK_THREES = _fault("black threes are never melded in this game")
WILD_ON_THREES = _fault("black threes take no wilds")
EARLY_BLACK_THREES = _fault("black threes may be melded only when going out")

TOP_NOT_PLAYED = _fault("a capture's first play must be a meld or an add with the top card")
WILD_ON_FROZEN = _fault("a frozen pile can't be captured with a wild")
FROZEN_NEEDS_PAIR = _fault("a frozen pile needs a natural pair, or a new run where allowed")
NO_RUN_CAPTURE = _fault("the pile can't be captured with a new run in this game")
UNFROZEN_NEEDS_PAIR = _fault(
    "a capture needs a natural pair, or the top card added alone to a meld"
)
CAPTURE_ONTO_CANASTA = _fault("the pile can't be captured onto a canasta in this game")
TOP_NOT_ONTO_RUN = _fault(
    "the top card was taken for a run, so it must first be added alone to one"
)
OF_A_PLAY = range(NO_SUCH_MELD, len(REASONS))

OPENING_TOO_SMALL = _fault("the opening is below the side's minimum")
NO_DISCARD = _fault("the turn needs a discard")
LAY_DOWN_DISCARD = _fault("there is no discard in the lay-down")
TOO_FEW_CANASTAS = _fault("the hand is emptied, but the side has too few canastas to go out")
KIND_LACKING = _fault(
    "the hand is emptied, but the side lacks a kind of canasta that going out needs"
)

POLICY_RAISED = _fault("the policy raised an exception")
HALTED = _fault("the run was stopped")
