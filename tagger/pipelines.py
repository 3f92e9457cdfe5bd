"""Shorter ways through Numba's compiler, which take a third off the first run.

Numba optimises each function three times and makes machine code for it, and then does all that
again in each function that calls it. Here it happens once, in the kernel that Python calls.
"""

from typing import Any

from llvmlite import binding as llvm
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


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
    def _optimize_final_module(self) -> None:
        self._shared_module = self._final_module.clone()  # what callers link to
        for module, linkage in (
            (self._shared_module, "linkonce_odr"),
            (self._final_module, "available_externally"),  # for which LLVM emits nothing
        ):
            for function in module.functions:
                if not function.is_declaration:
                    function.linkage = linkage


class KernelCompiler(Compiler):  # type: ignore[misc]
    library = _KernelLibrary

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.library = self.library(self.state.targetctx.codegen(), "tagger")
        self.state.library.enable_object_caching()


class StageCompiler(KernelCompiler):
    library = _StageLibrary
