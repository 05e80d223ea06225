"""A row for each different card in the hand at each discard, with the facts that `blitz` sees."""

from simkit.cards import FOUR, JOKER, NO_CARD, RANK_NAMES, TWO
from simkit.engine.cards_and_sides import rank_of, side_of
from simkit.engine.columns import Column, fields_of
from simkit.engine.pack.cardsets import CARD_LIMIT
from simkit.engine.state import OVER, Game, Position, Table
from simkit.engine.turn import end_turn
from simkit.engine.turn_loop import Player, play_take, play_to_discard
from simkit.native.jit import inline, routine
from simkit.native.records import Array, Int16, Int32, Record, scratch
from simkit.native.structs import address_of_record
from simkit.strategies.blitz.choosing import Choice, Journal, Scorer, start_choices
from simkit.strategies.blitz.discarding import weigh_cards
from simkit.strategies.blitz.facts import FACTS, Fact
from simkit.strategies.blitz.lines import Lines
from simkit.tracing.turns import CARD, StoredDeal, Turns, deal_again, ended_as

MOST_CARDS = sum(map(bool, CARD))
"""No hand has more different cards."""


def _column(fact: Fact) -> Column:
    words = fact.meaning[0].lower() + fact.meaning[1:].removesuffix(".").partition(":")[0]
    return Column("bool" if fact.is_switch else "int16", fact.meaning, words)


FACT_COLUMNS = {name: _column(fact) for name, fact in FACTS.items() if "discard" in fact.parts}


class CardsOnOffer:
    turn, seat = Turns.turn, Turns.seat
    card = Column((*CARD, *RANK_NAMES[TWO:]), "the card, or its rank where suits don't matter")
    thrown = Column("bool", "whether it was discarded", "the card is thrown")


class CardRow(Record, CardsOnOffer, fields=fields_of(CardsOnOffer)):
    deal: Int32  # its place among those that are played


class CardNotes(Record):
    """How many rows have been written, and what `blitz` needs to note facts without choosing."""

    rows: int
    lines: Lines
    journal: Journal


@inline
def _note_offers(notes: CardNotes, position: Position) -> None:
    """Leave the facts of each different card in the journal."""
    choice, scorer = scratch(Choice), scratch(Scorer)
    scorer.lines, scorer.journal = address_of_record(notes.lines), address_of_record(notes.journal)
    scorer.tables = notes.journal.size = 0
    start_choices(choice, scorer)
    weigh_cards(choice, position, position.hand.once)


@inline
def _code(position: Position, card: int) -> int:
    """A card's place among the words of the column `card`."""
    rank = rank_of(card)
    is_itself = rank == JOKER or (position.rules.runs and rank >= FOUR)
    return card if is_itself else CARD_LIMIT + rank - TWO


@inline
def _write_rows(
    notes: CardNotes,
    position: Position,
    deal: int,
    thrown: int,
    places: Array[int],
    rows: Array[CardRow],
    facts: Array[Int16],
) -> None:
    for number in range(notes.journal.size):
        offer, row = notes.journal.offers[number], rows[notes.rows]
        code = _code(position, offer.option)
        row.deal, row.turn, row.seat = deal, position.turns, position.seat
        row.card, row.thrown = code, code == _code(position, thrown)
        for column in range(len(places)):
            facts[notes.rows * len(places) + column] = offer.facts[places[column]]
        notes.rows += 1


@routine
def trace_discards(
    table: Table,
    game: Game,
    seed: int,
    one: Player,
    other: Player,
    deals: Array[StoredDeal],
    notes: CardNotes,
    places: Array[int],
    rows: Array[CardRow],
    facts: Array[Int16],
) -> int:
    """Write the rows, and return how many deals in a row came out as stored.

    `facts` gets those at `places`, row after row. Both need room for `MOST_CARDS` rows a turn.
    """
    position = table.position
    for number in range(len(deals)):
        stored = deals[number]
        deal_again(table, game, seed, stored)
        for _ in range(stored.turns):
            if position.phase == OVER or position.fault or table.halted:
                return number
            player = other if side_of(position.seat) ^ stored.leg else one
            if play_take(table, player):
                card = play_to_discard(player, position)
                if NO_CARD < card < CARD_LIMIT:
                    _note_offers(notes, position)
                    _write_rows(notes, position, number, card, places, rows, facts)
                end_turn(table, card)
        if not ended_as(table, stored):
            return number
    return len(deals)
