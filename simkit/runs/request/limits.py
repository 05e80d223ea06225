"""How far a run's numbers may go. The command line reads these without loading the runner."""

from simkit.inputs.values import MAX_COUNT

MAX_CELLS = 1000
MAX_UNITS = MAX_COUNT
MAX_SEED = 2**64 - 1
MAX_THREADS = 1024
