"""A folder's own copies of what its policies need: users' files, and networks."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from simkit.errors import InputError
from simkit.inputs.messages import naming
from simkit.inputs.text import read_text
from simkit.policies.policy import TUNED_FILE, NetworkFile, Part, Policy
from simkit.store.files import FolderError, inside, write_whole


def text_digest(text: str) -> str:
    return hashlib.sha256(text.replace("\r\n", "\n").encode()).hexdigest()


def source_digests(part: Part) -> dict[str, str]:
    return {name: text_digest(text) for name, text in sorted(part.sources.items())}


def sources_folder(part: Part) -> str:
    """Where a part's files are kept, by their digest, since two may each have a `mine.py`."""
    return f"policies/{text_digest(repr(source_digests(part)))[:12]}" if part.sources else ""


def part_name(part: Part) -> str:
    """A part as a command names it from within the folder."""
    return f"{sources_folder(part)}/{part.name}" if part.sources else part.name


def saved_name(policy: Policy) -> str:
    """Where a folder saves a whole policy, for its command to name.

    It is named as a further file of a tuning is, so any code in it needs `--trust` too.
    """
    parts = msgspec.json.encode(without_paths(policy).parts)
    return (
        f"policies/{Path(TUNED_FILE).stem}-{int(hashlib.sha256(parts).hexdigest()[:10], 16)}.toml"
    )


def saved_text(folder: Path, policy: Policy) -> str:
    from simkit.policies.loading import policy_text  # opening a folder doesn't load Numba

    network = f"../{_network_name(policy.network)}" if policy.network else ""
    return policy_text(copy_in(folder, policy), folder / "policies", network, "")


def _network_name(file: NetworkFile) -> str:
    return f"networks/{file.digest[:16]}.net"


def network_in(folder: Path, file: NetworkFile | None) -> NetworkFile | None:
    return file and replace(file, path=str(inside(folder, _network_name(file)).absolute()))


def copy_in(folder: Path, policy: Policy) -> Policy:
    """The policy as it is played from the folder's copies."""
    parts: dict[str, Any] = {}
    for role, part in policy.parts.items():
        home = str(inside(folder, sources_folder(part)).absolute()) if part.sources else ""
        parts[role] = replace(part, folder=home, network=network_in(folder, part.network))
    return replace(policy, **parts)


def without_paths(policy: Policy) -> Policy:
    """The policy as a record keeps it, with nothing of where its files were."""
    parts: dict[str, Any] = {
        role: replace(part, folder="", network=part.network and replace(part.network, path=""))
        for role, part in policy.parts.items()
    }
    return replace(policy, **parts)


def check_parts(policy: Policy) -> None:
    """Refuse a stored policy that can't play. Compiled code trusts its parameters' ranges."""
    from simkit.policies.functions import declared  # opening a folder doesn't load Numba
    from simkit.policies.shipped import learner_of

    for role, part in policy.parts.items():
        if part.sources and part.name not in part.sources:
            raise InputError(f"it lacks the text of {part.name}")
        if learner_of(part) and not part.network:
            raise InputError(f"the {role} of {policy.name} has no network")
        for name, parameter in declared(role, part).items():
            with naming(f"{name} of {policy.name}"):
                parameter.parse(part.parameters.get(name, parameter.default))


def restore_sources(folder: Path, policies: Iterable[Policy]) -> None:
    """Write the users' files that the folder lacks, and refuse any that somebody has edited."""
    for part in (part for policy in policies for part in policy.parts.values()):
        for name, text in part.sources.items():
            copy = inside(folder, place := f"{sources_folder(part)}/{name}")
            if not copy.exists():
                write_whole(folder, place, text.encode(), sync=True)
            elif text_digest(read_text(copy)) != text_digest(text):
                raise FolderError(
                    f"{copy} has been edited, but must stay the file that was measured. "
                    "Move it out of the folder, and resume will put the original back."
                )


def write_copies(folder: Path, policies: Sequence[Policy], record: bytes = b"") -> None:
    """Copy in the policies' files, and save those policies that the record's command names."""
    for name, policy in {saved_name(policy): policy for policy in policies}.items():
        if name.encode() in record:
            write_whole(folder, name, saved_text(folder, policy).encode(), sync=True)
    parts = [part for policy in policies for part in policy.parts.values()]
    homes = {sources_folder(part): part.sources for part in parts}
    for home, sources in homes.items():
        for name, text in sources.items():
            write_whole(folder, f"{home}/{name}", text.encode(), sync=True)
    for name, file in {_network_name(p.network): p.network for p in parts if p.network}.items():
        from simkit.policies.networks import bytes_of  # opening a folder doesn't load Numba

        write_whole(folder, name, bytes_of(file), sync=True)
