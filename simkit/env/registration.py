"""The ids by which Gymnasium knows the games."""

import gymnasium

from simkit.rules.presets import GAMES


def id_of(game: str) -> str:
    return f"simkit/{''.join(word.capitalize() for word in game.split('-'))}-v0"


def register_games() -> None:
    for game in GAMES:
        # Wrappers would hide `action_masks`, and the environment checks its own calls.
        gymnasium.register(
            id_of(game),
            "simkit.env:single",
            kwargs={"game": game},
            order_enforce=False,
            disable_env_checker=True,
        )
