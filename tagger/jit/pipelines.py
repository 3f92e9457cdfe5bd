"""Our ways through Numba's compiler, for a shorter first run and faster kernels.

Numba optimises each function three times and makes machine code for it, and then does all that
again in each function that calls it. Here it happens once, in the kernel that Python calls.
"""

from typing import Any

from llvmlite import binding as llvm
from numba import types
from numba.core import ir
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.typed_passes import AnnotateTypes, NopythonTypeInference


class _KernelLibrary(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        options = llvm.create_pipeline_tuning_options(speed_level=2)
        # Loops over a token's few nodes are too short to gain, and vectors are written by hand.
        options.loop_unrolling = options.loop_vectorization = options.slp_vectorization = False
        builder = llvm.create_pass_builder(self._codegen._tm, options)
        builder.getModulePassManager().run(self._final_module, builder)


class _StageLibrary(_KernelLibrary):
    """Makes no machine code, and keeps what its callers link to as bitcode, which is compact."""

    _final_module: Any

    def _optimize_final_module(self) -> None:
        module = self._final_module
        for function in module.functions:
            if not function.is_declaration:
                function.linkage = "linkonce_odr"
        self._bitcode = module.as_bitcode()
        # All that Numba asks of the compiled module is the address of its environment.
        kept = [each for each in module.global_variables if "NumbaEnv" in each.name]
        lines = self._codegen._create_empty_module(self.name), *kept
        self._final_module = llvm.parse_assembly("\n".join(map(str, lines)))
        module.close()

    def _get_module_for_linking(self) -> Any:
        return llvm.parse_bitcode(self._bitcode)


@register_pass(mutates_CFG=False, analysis_only=False)
class _UnsignedIndices(FunctionPass):  # type: ignore[misc]
    """Numba tests each signed index for being negative, which takes a tenth of a kernel's time."""

    _name = "tagger_unsigned_indices"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for step, signature in list(state.calltypes.items()):
            is_indexing = isinstance(step, ir.SetItem) or getattr(step, "op", "") == "getitem"
            if is_indexing and isinstance(signature.args[0], types.Array):
                array, index, *value = signature.args
                del state.calltypes[step]
                state.calltypes[step] = signature.replace(args=(array, _unsigned(index), *value))
        return True


def _unsigned(index: Any) -> Any:
    if isinstance(index, types.BaseTuple):
        return types.Tuple([_unsigned(each) for each in index])
    return types.uintp if isinstance(index, types.Integer) else index


class KernelCompiler(Compiler):  # type: ignore[misc]
    library = _KernelLibrary

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.library = self.library(self.state.targetctx.codegen(), "tagger")
        self.state.library.enable_object_caching()

    def define_pipelines(self) -> Any:
        (passes,) = super().define_pipelines()
        passes.add_pass_after(_UnsignedIndices, NopythonTypeInference)
        # AnnotateTypes would keep each function's whole IR, only for `inspect_types`.
        passes.passes = [each for each in passes.passes if each[0] is not AnnotateTypes]
        passes.finalize()
        return [passes]

    def compile_extra(self, function: Any) -> Any:
        return super().compile_extra(function)

    # CPython maps its stack of frames 16 KB at a time, and Numba's deep calls cross an edge 200,000
    # times. A frame this large takes a piece with room for them all.
    compile_extra.__code__ = compile_extra.__code__.replace(co_stacksize=2**15)


class StageCompiler(KernelCompiler):
    library = _StageLibrary
