"""Routines compiled again for records' fields that are known not to change, such as the rules.

Each read of a field carries its label (see `structs`), so in a routine's LLVM code it can be
replaced by the value. The optimiser then drops the branches that those rules never take.
"""

import functools
import hashlib
import logging
import re
from collections.abc import Mapping
from typing import Any

import llvmlite.binding as llvm
from numba.core.registry import cpu_target

from simkit.native import cache
from simkit.native.jit import Compiled, RoutineLibrary, callees_in, own_settings

_LABEL = re.compile(r'^(!\d+) = !\{!"([^"]+)", !\d+, i64 0\}', re.MULTILINE)
_TAG = re.compile(r"^(!\d+) = !\{(!\d+), !\d+, i64 0\}", re.MULTILINE)
_LOAD = re.compile(r"= load (i\d+), .*!tbaa (!\d+).*")
_STORE = re.compile(r"store (i\d+) [^,]+(, .*!tbaa (!\d+).*)")
_NONE: Mapping[str, Compiled] = {}


class _SpecializedLibrary(RoutineLibrary):
    def _optimize_functions(self, module: Any) -> None:
        """Do nothing, since they were optimised when they were first compiled."""


class Specializer:
    """Compiles routines again with some fields as constants.

    `facts` has the values by their fields' labels, and None for a field that need not be kept. All
    that it makes stays in memory.
    """

    def __init__(self, facts: Mapping[str, int | None]) -> None:
        self._facts = facts
        self._key = _digest(repr(facts))
        self._made: dict[str, tuple[int, Any]] = {}

    def address(self, code: Any, callees: Mapping[str, Compiled] = _NONE) -> int:
        """The address of the specialized code, but the usual one for users' parts and lost sources.

        `callees` are inlined into it. It calls them by addresses that it reads under these labels.
        """
        if not isinstance(code, Compiled) or code.calls_user:
            return int(code.address)
        name = "-".join(each.symbol for each in (code, *callees.values()))
        if name not in self._made:
            with own_settings():
                self._made[name] = self._made.get(name) or self._load(name, code, callees)
                llvm.add_symbol(f"{name}.{self._key}", self._made[name][0])
        return self._made[name][0]

    def _load(self, name: str, code: Compiled, inner: Mapping[str, Compiled]) -> tuple[int, Any]:
        usual, name = code.address, f"specialized.{name}.{self._key}"
        # Callees are of a later tier of the cache, and an edit to one must not go unseen.
        place = [code, *inner.values()][-1].function, _digest(name)
        codegen = cpu_target.target_context.codegen()
        if kept := cache.read(*place):
            self._load_callees(kept[0])
            library = codegen.unserialize_library(kept[1])
        elif module := self._module(name, code, inner):
            self._announce  # noqa: B018
            self._load_callees(callees := callees_in(module))
            self._rename(module, {name: name} | {c: f"{c}.{self._key}" for c in callees})
            library = _SpecializedLibrary(codegen, name)
            library.enable_object_caching()
            library.add_llvm_module(module)
            library.finalize()
            cache.write(*place, (callees, library.serialize_using_object_code()))
        else:
            return usual, None
        return int(library.get_pointer_to_function(name)), library

    def _module(self, name: str, code: Compiled, inner: Mapping[str, Compiled]) -> Any:
        """The routine under a new name, with the facts and the callees in it, or None."""
        code.dispatcher  # noqa: B018
        if not (source := cache.read(code.function, "source")):
            return None
        addresses = {label: f'ptrtoint (ptr @"{label}" to i64)' for label in inner}
        assembly = with_facts(str(llvm.parse_bitcode(source[1])), {**self._facts, **addresses})
        module = llvm.parse_assembly(assembly + "".join(f'declare void @"{n}"()\n' for n in inner))
        module.get_function(source[0]).name = name
        for label, callee in inner.items():
            if not (part := self._module(label, callee, _NONE)):
                return None
            part.get_function(label).add_function_attribute("alwaysinline")
            module.link_in(part)
        return module

    def _load_callees(self, symbols: list[str]) -> None:
        for symbol in symbols:
            self.address(Compiled.routines[symbol])

    @staticmethod
    def _rename(module: Any, names: Mapping[str, str]) -> None:
        """Rename symbols, and make the rest private, so that the wrapper for Python is dropped."""
        for symbol in (*module.functions, *module.global_variables):
            if symbol.name in names:
                symbol.name = names[symbol.name]
            elif not symbol.is_declaration:
                symbol.linkage = llvm.Linkage.internal

    @functools.cached_property
    def _announce(self) -> None:
        logging.getLogger("simkit").info(
            "Specializing the engine for these rules, for speed. This is done once and then cached."
        )


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def with_facts(assembly: str, facts: Mapping[str, int | str | None]) -> str:
    values = {node: facts[label] for node, label in _LABEL.findall(assembly) if label in facts}
    tags = {tag: values[node] for tag, node in _TAG.findall(assembly) if node in values}

    def load(found: re.Match[str]) -> str:
        return f"= add {found[1]} 0, {tags[found[2]] or 0}" if found[2] in tags else found[0]

    def store(found: re.Match[str]) -> str:
        if found[3] not in tags:
            return found[0]
        return "" if (value := tags[found[3]]) is None else f"store {found[1]} {value}{found[2]}"

    return _STORE.sub(store, _LOAD.sub(load, assembly))


def address_of(code: Any, specializer: Specializer | None) -> int:
    return specializer.address(code) if specializer else int(code.address)
