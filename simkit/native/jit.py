"""The decorators that own every Numba option. Signatures come from the annotations.

`@inline` functions are inlined into their callers. A `@routine` becomes machine code once, is
cached, and is called by its address, so a new policy compiles only itself. Both can be
called from Python, and both return plain ints there.
"""

import dis
import functools
import importlib
import inspect
import itertools
import secrets
import sys
import typing
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any, NamedTuple, TypeVar, cast

import llvmlite.binding
import numba
from llvmlite import ir
from numba.core import bytecode, cgutils, codegen, compiler, config, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, type_callable

from simkit.native import ahead, cache
from simkit.native.cache import BOUNDSCHECK
from simkit.native.records import numba_type
from simkit.native.structs import Pointer, Span

F = TypeVar("F", bound=Callable[..., Any])

# Numba tells functions of one name apart by a count, and cached code comes from many processes.
bytecode.FunctionIdentity._unique_ids = itertools.count(secrets.randbits(40))


@contextmanager
def own_settings(*, check_all: bool = False) -> Iterator[None]:
    """Compile as we need to, whatever Numba's variables ask for the process's other code.

    `check_all` checks every index, also in functions that a user has given to Numba.
    """
    ours = {"BOUNDSCHECK": check_all or None, "DEBUGINFO_DEFAULT": 0, "DISABLE_JIT": 0}
    with global_compiler_lock:
        config.reload_config()
        theirs = {name: getattr(config, name) for name in ours}
        vars(config).update(ours)
        try:
            yield
        finally:
            vars(config).update(theirs)


class _Fragment(codegen.JITCodeLibrary):
    """Code that is only ever linked into other code.

    Numba would optimise each helper with all its callees and emit machine code that nobody
    calls, which makes the first compile a quarter longer.
    """

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                manager, builder = self._codegen._function_pass_manager()
                manager.run(function, builder)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class RoutineLibrary(codegen.JITCodeLibrary):
    """Code that is called by its address alone. Loading less of it saves a tenth of each start."""

    def _optimize_final_module(self) -> None:
        """Optimise once, where Numba does twice, and unroll no loops, since ours are short."""
        tuning = llvmlite.binding.create_pipeline_tuning_options(speed_level=3)
        tuning.loop_unrolling = tuning.loop_vectorization = tuning.loop_interleaving = False
        builder = llvmlite.binding.create_pass_builder(self._codegen._tm, tuning)
        builder.getModulePassManager().run(self._final_module, builder)
        self.bitcode = self._final_module.as_bitcode()  # making machine code alters the module

    def _get_module_for_linking(self) -> Any:
        """A module of only the names that a routine defines, since nothing links to its code."""
        defined = (*self._final_module.functions, *self._final_module.global_variables)
        names = [symbol.name for symbol in defined if symbol.name and not symbol.is_declaration]
        return llvmlite.binding.parse_assembly("".join(f'@"{n}" = global i8 0\n' for n in names))


class _RoutineCompiler(compiler.Compiler):
    def __init__(self, typing_context: Any, context: Any, library: Any, *rest: Any) -> None:
        library = RoutineLibrary(context.codegen(), "routine")
        library.enable_object_caching()
        super().__init__(typing_context, context, library, *rest)


class _Inlinable(NamedTuple):
    name: str
    library: _Fragment
    routines: list[str]


class Compiled:
    """A function that both Python and compiled code can call, compiled on first use."""

    routines: typing.ClassVar[dict[str, "Compiled"]] = {}
    methods: typing.ClassVar[dict[str, list["Compiled"]]] = {}

    def __init__(
        self, function: Callable[..., Any], *, inlined: bool, calls_user: bool = False
    ) -> None:
        """Wrap a function. One that `calls_user` is compiled in full, as that may allocate."""
        functools.update_wrapper(self, function)
        self.function = function
        self.inlined = inlined
        self.calls_user = calls_user
        self.symbol = f"{function.__module__}.{function.__qualname__}"
        self.recipe = ""
        self._register()

    @functools.cached_property
    def signature(self) -> Any:
        hints = typing.get_type_hints(self.function, include_extras=True)
        written = inspect.signature(self.function)
        hints["self"] = self.function.__globals__.get(self.function.__qualname__.split(".")[0])
        arguments = (numba_type(hints[name]) for name in written.parameters)
        return numba_type(hints["return"])(*arguments).replace(pysig=written)

    @property
    def dispatcher(self) -> Any:
        if "_dispatcher" not in self.__dict__:
            with own_settings(check_all=self.calls_user):
                ahead.compile_ahead([self])
                if "_dispatcher" not in self.__dict__:
                    self._dispatcher = self._load()
        return self._dispatcher

    @functools.cached_property
    def address(self) -> int:
        return _address(self.dispatcher)

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        if keywords or len(args) != len(self.signature.args):
            bound = self.signature.pysig.bind(*args, **keywords)
            bound.apply_defaults()
            args = bound.args
        return self._entry(*map(_unboxable, args, self.signature.args))

    @functools.cached_property
    def _entry(self) -> Any:
        return next(iter(self.dispatcher.overloads.values())).entry_point

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        return self if instance is None else functools.partial(self, instance)

    @property
    def is_built(self) -> bool:
        held, kind = ("_fragment", "fragment") if self.inlined else ("_dispatcher", "nbc")
        return held in self.__dict__ or cache.has(self.function, kind)

    @property
    def size(self) -> int:
        """Roughly how long it takes to compile, in no particular unit."""
        return len(self.function.__code__.co_code) * (1 if self.inlined else 2)

    def callees(self) -> list["Compiled"]:
        """The compiled functions that it probably calls, by the names in its code."""
        code, scope = self.function.__code__, self.function.__globals__
        found = [scope.get(name) for name in code.co_names]
        for module in [each for each in found if isinstance(each, ModuleType)]:
            found += map(vars(module).get, code.co_names)
        if {"view", "self"} & {*code.co_varnames}:
            found += (each for name in code.co_names for each in Compiled.methods.get(name, ()))
        return [each for each in found if isinstance(each, Compiled)]

    def build(self) -> None:
        self._fragment if self.inlined else self.dispatcher  # noqa: B018

    def _load(self) -> Any:
        dispatcher = numba.njit(
            self.function,
            nogil=True,
            boundscheck=BOUNDSCHECK,
            error_model="numpy",
            no_cfunc_wrapper=True,
            forceinline=False,  # or these two would come from the caller that is being compiled
            fastmath=False,
            _nrt=self.calls_user,
            pipeline_class=compiler.Compiler if self.calls_user else _RoutineCompiler,
        )
        if self.calls_user:  # of Numba's late imports, only this one defines symbols for its code
            importlib.import_module("numba.cpython.hashing")
        if cached := cache.load(self.function, dispatcher.targetctx, load_routine):
            dispatcher.add_overload(cached)
        else:
            self.announce()
            dispatcher.compile(self.signature)
            (result,) = dispatcher.overloads.values()
            cache.save(self.function, result, callees_in(result.library._final_module))
            if not self.calls_user:
                source = result.fndesc.llvm_func_name, result.library.bitcode
                cache.write(self.function, "source", source)
        dispatcher.disable_compile()
        llvmlite.binding.add_symbol(self.symbol, _address(dispatcher))
        return dispatcher

    def announce(self) -> None:
        ahead.announce(not any("_dispatcher" in vars(each) for each in Compiled.routines.values()))

    @functools.cached_property
    def _fragment(self) -> _Inlinable:
        library = _Fragment(cpu_target.target_context.codegen(), self.symbol)
        if kept := self.recipe and cache.read(self.function, "fragment"):
            name, bitcode = kept
            library._final_module = llvmlite.binding.parse_bitcode(bitcode)
            library._finalize_final_module()
        else:
            with own_settings():  # finalising needs the compiler's lock too
                name = self._compile_into(library).fndesc.llvm_func_name
                library.finalize()
            if self.recipe:
                cache.write(self.function, "fragment", (name, library._final_module.as_bitcode()))
        return _Inlinable(name, library, callees_in(library._final_module))

    def _compile_into(self, library: _Fragment) -> Any:
        flags = compiler.Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.forceinline = True
        flags.boundscheck = BOUNDSCHECK
        flags.error_model = "numpy"
        # Of Numba's rewrites we need only that of `raise`, and they take a tenth of the time.
        flags.no_rewrites = dis.opmap["RAISE_VARARGS"] not in self.function.__code__.co_code[::2]
        context = cpu_target.target_context
        return compiler.compile_internal(
            cpu_target.typing_context, context, library, self.function,
            self.signature.args, self.signature.return_type, flags, {},
        )  # fmt: skip

    def _register(self) -> None:
        def typer(*args: Any, **keywords: Any) -> Any:
            return self.signature

        typer.pysig = inspect.signature(self.function)  # type: ignore[attr-defined]
        type_callable(self)(lambda context: typer)
        lower_builtin(self, types.VarArg(types.Any))(self.lower)

    def lower(self, context: Any, builder: Any, signature: Any, args: Any) -> Any:
        """Emit a call of this function into the code that Numba is building."""
        name, routines = self.symbol, [self.symbol]
        if self.inlined:
            name, library, routines = self._fragment
            context.add_linking_libs([library])
        for symbol in routines:
            load_routine(symbol)
        kind = context.call_conv.get_function_type(signature.return_type, signature.args)
        callee = cgutils.get_or_insert_function(builder.module, kind, name)
        return emit_call(context, builder, callee, signature, args)


def load_routine(symbol: str) -> None:
    Compiled.routines[symbol].dispatcher  # noqa: B018


def compile_together(functions: Iterable[Any]) -> None:
    """Compile all that some functions need in one go, which keeps more cores busy."""
    with own_settings():
        ahead.compile_ahead(functions)


def callees_in(module: Any) -> list[str]:
    """The symbols of the routines that an LLVM module calls."""
    return [function.name for function in module.functions if function.name in Compiled.routines]


def _unboxable(value: Any, kind: Any) -> Any:
    """Check an argument's type, which compiled code takes on trust, and give what it can unbox."""
    family = type(kind)  # `isinstance` is slow on Numba's types, and this runs for every argument
    if family is Span:
        if value.itemsize != kind.stride or not value.flags.c_contiguous:
            raise TypeError(f"expected {kind}, not an array of {value.dtype}")
        return value.ctypes.data, len(value)
    if Pointer in family.__mro__ and getattr(value, "layout", None) is not kind:
        raise TypeError(f"expected {kind}, not {type(value).__name__}")
    return value


def emit_call(context: Any, builder: Any, callee: ir.Value, signature: Any, args: Any) -> Any:
    """Call by Numba's own convention, so that an exception in the callee travels up."""
    status, result = context.call_conv.call_function(
        builder, callee, signature.return_type, signature.args, args
    )
    with cgutils.if_unlikely(builder, status.is_error):
        context.call_conv.return_status_propagate(builder, status)
    return result


def _address(dispatcher: Any) -> int:
    (result,) = dispatcher.overloads.values()
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))


def _defined(function: Callable[..., Any], *, inlined: bool) -> Compiled:
    """Wrap a function, with a recipe for helpers if it stands under its name in our modules."""
    compiled, module = Compiled(function, inlined=inlined), function.__module__
    owner, _, name = function.__qualname__.rpartition(".")
    is_ours = module.startswith("simkit.") and function.__globals__ is vars(sys.modules[module])
    if is_ours and "<locals>" not in owner:
        compiled.recipe = f"{module}:{function.__qualname__}"
        if owner:
            Compiled.methods.setdefault(name, []).append(compiled)
    return compiled


def inline(function: F) -> F:
    return cast(F, _defined(function, inlined=True))


def routine(function: F) -> F:
    compiled = _defined(function, inlined=False)
    Compiled.routines[compiled.symbol] = compiled
    return cast(F, compiled)
