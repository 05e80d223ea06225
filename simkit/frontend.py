"""What a front end, such as the command line, needs to read arguments and to print safely.

It loads no numeric library.
"""

from simkit import defaults
from simkit.inputs import shells
from simkit.inputs.messages import printable, quoted
from simkit.inputs.shells import command_line
from simkit.inputs.text import standard_input
from simkit.inputs.values import parse_count, parse_integer, parse_name, plain_name
from simkit.runs.request.limits import MAX_SEED, MAX_THREADS
from simkit.strategies.library import DEFAULT as DEFAULT_POLICY

__all__ = [
    "DEFAULT_POLICY",
    "MAX_SEED",
    "MAX_THREADS",
    "command_line",
    "defaults",
    "parse_count",
    "parse_integer",
    "parse_name",
    "plain_name",
    "printable",
    "quoted",
    "shells",
    "standard_input",
]
