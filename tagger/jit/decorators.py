"""The decorators that mark a function for compiling.

Python calls a `kernel`. A kernel calls parts, each a `stage`, a `helper` or `inlined`. Those three
give the same results, and differ only in the time that they take to compile and to call.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import config, extending
from numba.core.compiler import Compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher

from tagger.jit.cache import KernelCache
from tagger.jit.pipeline import SmallCode
from tagger.system.startup import with_room_for_calls

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True, "no_rewrites": True}
# Without Numba's runtime a function cannot allocate, but it counts no references to its arrays,
# which makes it quicker both to compile and to call.
_NO_RUNTIME: dict[str, Any] = _OPTIONS | {"_nrt": False, "pipeline_class": SmallCode}


class _Kernel(CPUDispatcher):  # type: ignore[misc]
    """What `numba.njit` makes, with our cache and our values of Numba's settings."""

    def __init__(
        self, function: Callable[..., Any], pipeline_class: type = Compiler, **options: Any
    ) -> None:
        options |= {"nopython": True, "nogil": True}
        super().__init__(function, targetoptions=options, pipeline_class=pipeline_class)
        self._allocates = options.get("_nrt", True)
        self._cache = KernelCache(function, needs_runtime=self._allocates)

    @with_room_for_calls
    def compile(self, signature: Any) -> Any:
        # NUMBA_DISABLE_JIT is meant for the user's own code: ours cannot run as plain Python.
        settings = {"DISABLE_JIT": 0}
        if not self._allocates:
            # These loop over a token's few nodes, with vectors written out by hand. Optimising
            # them harder only makes the first run longer.
            settings |= {"OPT": 1, "LOOP_VECTORIZE": 0}
        with global_compiler_lock:
            config.reload_config()
            before = {name: getattr(config, name) for name in settings}
            vars(config).update(settings)
            try:
                return super().compile(signature)
            finally:
                vars(config).update(before)


def kernel(function: Function) -> Function:
    """Compile for this processor on the first call from Python, and keep the result on disk.

    Kernels release the GIL, do not check bounds, and divide by zero as NumPy does. They make no
    arrays: the caller gives them room for their results.
    """
    return cast(Function, _Kernel(function, **_NO_RUNTIME))


def allocating_kernel(function: Function) -> Function:
    """A kernel that makes arrays of its own, where clarity counts for more than a call's cost."""
    return cast(Function, _Kernel(function, error_model="numpy"))


def stage(function: Function) -> Function:
    """A part that stays a function of its own. It suits one that is long or has many callers."""
    return cast(Function, extending.register_jitable(**_NO_RUNTIME)(function))


def inlined(function: Function) -> Function:
    """A part that mostly calls others, and is pasted into its one caller before that is compiled.

    Numba optimises a part once more for each level of calls above it. This takes out a level.
    """
    return cast(Function, _Kernel(function, **_NO_RUNTIME, inline="always"))


def helper(function: Function) -> Function:
    """A part that LLVM copies into each caller, which saves passing its arrays."""
    return cast(Function, extending.register_jitable(**_NO_RUNTIME, forceinline=True)(function))
