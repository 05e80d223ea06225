"""How far a run's numbers may go. The command line reads these without loading the runner."""

MAX_CELLS = 1000
MAX_UNITS = 10**12 - 1
MAX_SEED = 2**64 - 1
MAX_THREADS = 1024
