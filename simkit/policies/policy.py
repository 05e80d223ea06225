"""What a policy is: plain data, which can be stored, sent and read without running it."""

from typing import Any

import msgspec

from simkit.rules.ruleset import Rules, stored_rules

ROLES = ("take", "play", "discard")
TRAINED_FILE, TUNED_FILE, CARD_FILE = FOLDER_FILES = "trained.toml", "tuned.toml", "card.toml"
"""The policy files that commands leave in their folders."""


class NetworkFile(msgspec.Struct, frozen=True):
    """Which network a part plays with, and which rules it was trained for."""

    digest: str
    game: str
    players: int
    rules: dict[str, Any]
    """The options that differed from the game's preset."""
    path: str = ""

    def __hash__(self) -> int:
        return hash(self.digest)

    @property
    def trained_for(self) -> Rules:
        return stored_rules(self.game, self.players, self.rules)


class Part(msgspec.Struct, frozen=True):
    """One third of a policy: a built-in strategy, or a function in a user's file."""

    name: str
    """A built-in strategy's name, or the name of the user's file within `sources`."""
    parameters: dict[str, bool | int | float] = {}
    """Every parameter of the strategy, defaults included."""
    sources: dict[str, str] = {}
    """The text of the user's file and of the files that it imports, by relative path."""
    folder: str = ""
    """Where `sources` were read from, so that errors and debuggers can point there."""
    network: NetworkFile | None = None
    """For a part of a learnt player, and for a user's part that asks one of them."""
    conditions: tuple[str, ...] = ()
    """For a strategy card: each line's. Their points are the parameters, in the same order."""


class Policy(msgspec.Struct, frozen=True):
    """How a side plays: what it takes, what it tables and what it discards."""

    name: str
    take: Part
    play: Part
    discard: Part
    compiled: bool = True
    """False runs the user's parts as ordinary Python, for `print` and `pdb`."""
    stands_for: str = ""
    """If `name` is a label, what came after it: `mine.py`, for `Mine=mine.py`."""

    @property
    def typed(self) -> str:
        """The policy as a command names it."""
        return f"{self.name}={self.stands_for}" if self.stands_for else self.name

    @property
    def parts(self) -> dict[str, Part]:
        return {"take": self.take, "play": self.play, "discard": self.discard}

    @property
    def network(self) -> NetworkFile | None:
        return next((part.network for part in self.parts.values() if part.network), None)

    @property
    def runs_user_code(self) -> bool:
        return any(part.sources for part in self.parts.values())
