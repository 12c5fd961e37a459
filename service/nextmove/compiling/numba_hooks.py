"""Turning into machine code only what Python calls, and that only once.

numba optimises and assembles every function that it meets, its own `np.empty` included, and does so
again in each caller, though only the outermost copy ever runs.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm
from numba.core import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher

from nextmove.collector import collector_paused
from nextmove.compiling.abstaining import check_not_abstaining
from nextmove.compiling.cache_hooks import KernelCache

_OPTIONS = {"nopython": True, "error_model": "numpy", "no_cfunc_wrapper": True}


class Kernel(CPUDispatcher):
    """A function as Python calls it. Other kernels call its inner twin, which is never cached."""

    def __init__(self, py_func: Any, counts_references: bool = True) -> None:
        super().__init__(py_func, targetoptions=_OPTIONS | {"nogil": True})
        self._cache = KernelCache(py_func)
        inner = {"no_cpython_wrapper": True, "_nrt": counts_references}
        self._inner = _InnerKernel(_copy(py_func), None, _OPTIONS | inner)

    @property
    def _numba_type_(self) -> Any:
        return self._inner._numba_type_

    def compile(self, sig: Any) -> Any:
        context: Any = self.targetctx
        with global_compiler_lock, self._turn(sig, context.codegen()), collector_paused():
            context.refresh()  # The first builds numba's runtime, which must be assembled.
            with _assembling_late(context.codegen()):
                return super().compile(sig)

    def _turn(self, sig: Any, codegen: Any) -> AbstractContextManager[None]:
        """Of several processes that need a kernel at once, one compiles it and the rest load it."""
        if self._cache.holds(sig, codegen):
            return nullcontext()
        check_not_abstaining()
        return self._cache.turn(sig, codegen)

    def add_overload(self, cres: Any) -> None:
        """Inner kernels now have a place for their environments, which they need to raise."""
        for env in cres._find_referenced_environments():
            cres.codegen.set_env(env.env_name, env)
        super().add_overload(cres)


class _InnerKernel(CPUDispatcher):
    def get_call_template(self, args: Any, kws: Any) -> Any:
        """numba would compile a copy for each constant number that is passed."""
        numbers = types.IntegerLiteral | types.BooleanLiteral
        args = [arg.literal_type if isinstance(arg, numbers) else arg for arg in args]
        return super().get_call_template(args, kws)


def _copy(function: Any) -> FunctionType:
    """numba refuses to compile one function twice at a time, as a recursive kernel would need."""
    parts = function.__globals__, function.__name__, function.__defaults__, function.__closure__
    return FunctionType(function.__code__, *parts)


class _LateLibrary(JITCodeLibrary):
    """One function's code, which stays as raw LLVM unless it has a wrapper for Python to call."""

    _is_called_by_python = _is_raw = False  # One that is loaded from the cache is neither.

    def _optimize_functions(self, ll_module: Any) -> None:
        ll_module.data_layout = self._codegen._data_layout
        self._is_called_by_python |= ll_module.name == "wrapper"

    def _optimize_final_module(self) -> None:
        self._is_raw = not self._is_called_by_python
        if self._is_raw:
            return
        self._hide_callees()
        # A round ends by pruning reference counts, which frees the second to do more.
        for is_last in (False, True):
            tuning = llvm.create_pipeline_tuning_options(speed_level=3 if is_last else 1)
            # A loop that is unrolled before it is vectorised ends up gathering and scattering.
            tuning.loop_vectorization = tuning.loop_unrolling = is_last
            builder = llvm.create_pass_builder(self._codegen._tm, tuning)
            passes = builder.getModulePassManager()
            passes.add_refprune_pass()
            passes.run(self._final_module, builder)

    def _hide_callees(self) -> None:
        """Free LLVM to inline, alter and drop them."""
        for function in self.get_defined_functions():
            if function.linkage.name == "linkonce_odr":
                # Not "internal": the JIT would bind other libraries' calls to the altered copy.
                function.linkage = "private"

    def _finalize_final_module(self) -> None:
        if self._is_raw:
            self._finalized = True
        else:
            super()._finalize_final_module()


@contextmanager
def _assembling_late(codegen: Any) -> Iterator[None]:
    """Only while a kernel of ours is compiled, since the process may have other uses for numba."""

    def set_env(name: str, env: Any) -> None:
        if codegen._engine.get_global_value_address(name):  # Raw code has no place for it yet.
            type(codegen).set_env(codegen, name, env)

    before = vars(codegen).copy()
    codegen._library_class, codegen.set_env = _LateLibrary, set_env
    try:
        yield
    finally:
        codegen.__dict__ = before
