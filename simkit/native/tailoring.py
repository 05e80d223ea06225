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


class _Tailored(RoutineLibrary):
    def _optimize_functions(self, module: Any) -> None:
        """They were optimised when they were first compiled."""


class Tailor:
    """`facts` has the values by their fields' labels. All that it makes stays in memory."""

    def __init__(self, facts: Mapping[str, int]) -> None:
        self._facts = facts
        self._key = hashlib.sha256(repr(facts).encode()).hexdigest()[:16]
        self._made: dict[str, tuple[int, Any]] = {}

    def address(self, code: Any) -> int:
        """Users' parts, and code whose source the cache has lost, stay as they are."""
        if not isinstance(code, Compiled) or code.calls_user:
            return int(code.address)
        if code.symbol not in self._made:
            with own_settings():
                self._made[code.symbol] = self._made.get(code.symbol) or self._load(code)
                llvm.add_symbol(f"{code.symbol}.{self._key}", self._made[code.symbol][0])
        return self._made[code.symbol][0]

    def _load(self, code: Compiled) -> tuple[int, Any]:
        usual, name = code.address, f"tailored.{code.symbol}.{self._key}"
        codegen = cpu_target.target_context.codegen()
        if kept := cache.read(code.function, self._key):
            self._load_callees(kept[0])
            library = codegen.unserialize_library(kept[1])
        elif source := cache.read(code.function, "source"):
            self._announce  # noqa: B018
            module = llvm.parse_assembly(
                with_facts(str(llvm.parse_bitcode(source[1])), self._facts)
            )
            self._load_callees(callees := callees_in(module))
            self._rename(module, {source[0]: name} | {c: f"{c}.{self._key}" for c in callees})
            library = _Tailored(codegen, name)
            library.enable_object_caching()
            library.add_llvm_module(module)
            library.finalize()
            cache.write(code.function, self._key, (callees, library.serialize_using_object_code()))
        else:
            return usual, None
        return int(library.get_pointer_to_function(name)), library

    def _load_callees(self, symbols: list[str]) -> None:
        for symbol in symbols:
            self.address(Compiled.routines[symbol])

    @staticmethod
    def _rename(module: Any, names: Mapping[str, str]) -> None:
        """All else becomes private, so that the optimiser drops the wrapper for Python."""
        for symbol in (*module.functions, *module.global_variables):
            if symbol.name in names:
                symbol.name = names[symbol.name]
            elif not symbol.is_declaration:
                symbol.linkage = llvm.Linkage.internal

    @functools.cached_property
    def _announce(self) -> None:
        logging.getLogger("simkit").info(
            "Tailoring the engine to these rules, for speed. This is done once and then cached."
        )


def with_facts(assembly: str, facts: Mapping[str, int]) -> str:
    values = {node: facts[label] for node, label in _LABEL.findall(assembly) if label in facts}
    tags = {tag: values[node] for tag, node in _TAG.findall(assembly) if node in values}
    return _LOAD.sub(
        lambda load: f"= add {load[1]} 0, {tags[load[2]]}" if load[2] in tags else load[0], assembly
    )
