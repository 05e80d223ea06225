"""The policy file that a training or a tuning writes again and again, and its owner may edit."""

import logging
from itertools import count
from pathlib import Path

from simkit.errors import InputError
from simkit.inputs.shells import stored_command_line
from simkit.inputs.text import FilePath, path_from
from simkit.policies.loading import MAX_POLICY_FILE_SIZE, policy_text
from simkit.policies.policy import Policy
from simkit.store.files import inside, write_whole


class PolicyFile:
    """A policy's file, which is replaced only while it is unedited.

    Past an edited `tuned.toml` comes `tuned-2.toml`.
    """

    def __init__(self, folder: Path, name: str, command: str) -> None:
        self._folder, self._command = folder, command
        self.path = self._usual = folder / name
        self._own: set[bytes] = set()

    def claim(self, policy: Policy, network: str, note: str) -> bytes:
        """Count this version as unedited, since it may have been written before a stop."""
        header = f"{stored_command_line(self._command)}\n{note}"
        data = policy_text(policy, self._folder, network, header).encode(errors="replace")
        self._own.add(_plain(data))
        return data

    def write(self, policy: Policy, network: str, note: str) -> None:
        data, usual = self.claim(policy, network, note), self._usual
        paths = (usual.with_stem(f"{usual.stem}-{n}") if n > 1 else usual for n in count(1))
        path = next(filter(self._is_free, paths))
        if path not in (self.path, usual):
            logging.getLogger("simkit").warning(
                "%s has been changed, so it is left as it is. The result goes to %s", usual, path
            )
        self.path = path
        write_whole(self._folder, path.name, data)

    def path_to_network(self, policy: Policy) -> str:
        """The path from the folder to the policy's network, or nothing if it has none."""
        return path_from(self._folder, Path(policy.network.path)) if policy.network else ""

    def _is_free(self, path: Path) -> bool:
        if not inside(self._folder, path.name).exists():
            return True
        is_small = path.is_file() and path.stat().st_size <= MAX_POLICY_FILE_SIZE
        return is_small and _plain(path.read_bytes()) in self._own


def _plain(data: bytes) -> bytes:
    """A file without what differs between systems: its line ends, and its command's quotes."""
    command, _, rest = data.replace(b"\r\n", b"\n").partition(b"\n")
    return command.translate(None, b"'\"") + b"\n" + rest


def refuse_policy_file(out: FilePath | None, name: str) -> None:
    """Refuse an `--out` that looks like the policy's file, and not its folder."""
    if out is not None and Path(out).suffix.lower() == ".toml":
        raise InputError(f"--out names a folder, in which the policy is saved as {name}.")
