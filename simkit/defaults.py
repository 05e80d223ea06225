"""What an option is if it is not given. The requests and `--help` both read it here.

It imports nothing, so that `--help` stays quick.
"""

PARENT = "results/runs"
"""Where a new folder is made."""
TOTALS = (0, 0)

RUN_DEALS = 100_000

ASK_STAT = "mean"

COMPARE_DEALS = 20_000
COMPARE_CAP = 10_000_000
"""The most pairs of deals that are played for a precision."""

SWEEP_DEALS = 20_000
SWEEP_TRAININGS = 2
SWEEP_LEARNER = "master"
"""The policy of a sweep that retrains."""

DISCOVER_PART = "discard"
DISCOVER_LINES = 7
DISCOVER_START = "blitz"
DISCOVER_DEALS = 20_000
DISCOVER_CHECK = 8000

TUNE_OPPONENTS = ("club", "greedy")
"""Beside the untuned policy."""
TUNE_DEALS = 500
TUNE_GENERATIONS = 80
TUNE_STEP = 0.15
TUNE_CHECK = 50_000
TUNE_CHECK_FACTOR = 25
"""If a number of deals or matches is given, the check is so many times that."""

TRAIN_KIND = "master"
TRAIN_DEALS = 500_000
TRAIN_CHECK = 10_000

JUDGE = "grandmaster"
"""The policy behind advice, reviews and hints."""
ADVISE_WORLDS = 3000
REVIEW_WORLDS = 800

COMPUTER_PLAYER = "master"
"""The opponents and the partner of a person."""
