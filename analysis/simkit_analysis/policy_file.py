"""The policy file that a training or a tuning writes again and again, and its owner may edit."""

import logging
from itertools import count
from pathlib import Path

from simkit.inputs.shells import stored_command_line
from simkit.policies.loading import MAX_POLICY_FILE_SIZE, policy_text
from simkit.policies.policy import Policy
from simkit.store.files import inside, write_whole


class PolicyFile:
    """It replaces only what it wrote itself. Past an edited `tuned.toml` comes `tuned-2.toml`."""

    def __init__(self, folder: Path, name: str, command: str) -> None:
        self._folder, self._command = folder, command
        self.path = self._usual = folder / name
        self._own: set[bytes] = set()

    def claim(self, policy: Policy, network: str, note: str) -> bytes:
        """Count this version as unedited, since it may have been written before a stop."""
        header = f"{stored_command_line(self._command)}\n{note}"
        data = policy_text(policy, self._folder, network, header).encode(errors="replace")
        self._own.add(data)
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

    def _is_free(self, path: Path) -> bool:
        if not inside(self._folder, path.name).exists():
            return True
        is_small = path.is_file() and path.stat().st_size <= MAX_POLICY_FILE_SIZE
        return is_small and path.read_bytes().replace(b"\r\n", b"\n") in self._own
