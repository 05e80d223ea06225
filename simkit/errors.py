"""The errors that a user can cause, each with a message that names the cause."""


class SimkitError(Exception):
    """Something that the user can mend. The command line prints it and exits with 2."""


class InputError(SimkitError, ValueError):
    """A file, option or argument that can't be used."""


class PolicyError(SimkitError):
    """A policy that doesn't load, doesn't compile, raises, or makes an illegal turn."""


class ClusterError(SimkitError):
    """A cluster that can't be reached, was lost, or would not play the same deals."""
