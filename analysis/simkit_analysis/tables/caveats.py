"""What a reader must know about the figures of a retrained sweep."""

from collections.abc import Iterable

from simkit.runs.reading.folder import Run


def is_retrained(run: Run) -> bool:
    return "retrain" in run.spec.experiment


def of_one_training(runs: Iterable[Run]) -> str:
    """For figures that come from stored deals, which only a setting's first training played."""
    if not any(map(is_retrained, runs)):
        return ""
    return "These figures are those of one training, without the noise between trainings."
