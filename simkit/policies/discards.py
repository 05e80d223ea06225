"""The discard strategies under the name by which stored policy files import them."""

from simkit.strategies.discards import *  # noqa: F403
