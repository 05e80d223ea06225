"""`simkit tune`: searching for a policy's best parameters."""

from simkit.store.kinds import Kind

KINDS = [Kind("tune", f"{__name__}.plan:SavedTuning", f"{__name__}.tune:finish")]
