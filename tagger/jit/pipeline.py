"""Numba's compiler, told to keep the code small, as a C compiler is by -Os.

LLVM would otherwise unroll every loop. Most of ours run once or twice, over a token's few nodes, so
that gains nothing, and all the copies must be compiled, and then loaded at every start.
See "Customizing the Compiler" in Numba's manual.
"""

from typing import Any

from numba import types
from numba.core import ir
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.untyped_passes import IRProcessing

from tagger.jit.instructions import intrinsic


@intrinsic
def _optimize_for_size(_: Any) -> Any:
    """Marks the function that calls it."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.function.attributes.add("optsize")

    return types.void(), generate


@register_pass(mutates_CFG=False, analysis_only=False)
class _OptimizeForSize(FunctionPass):  # type: ignore[misc]
    """Starts each function with a call of `_optimize_for_size`."""

    _name = "tagger_optimize_for_size"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        entry = state.func_ir.blocks[min(state.func_ir.blocks)]
        place = entry.loc
        callee, result = entry.scope.make_temp(place), entry.scope.make_temp(place)
        entry.prepend(ir.Assign(ir.Expr.call(callee, (), (), place), result, place))
        entry.prepend(ir.Assign(ir.Global(self._name, _optimize_for_size, place), callee, place))
        return True


class SmallCode(CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_OptimizeForSize, IRProcessing)
        passes.finalize()
        return [passes]
