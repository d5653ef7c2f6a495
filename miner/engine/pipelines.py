"""numba's compiler, with the work left out that gains nothing here. It leans on private parts of numba."""

import gc
from collections.abc import Callable
from typing import Any

from llvmlite import binding as llvm
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class KernelCompiler(Compiler):
    library: type | None = None  # numba's own

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        if self.library:
            self.state.library = self.library(self.state.targetctx.codegen(), function.__qualname__)
            self.state.library.enable_object_caching()
        # Compiling makes millions of objects, and searching them for garbage takes a tenth of its time.
        collecting = gc.isenabled()
        gc.disable()
        try:
            return super().compile_extra(function)
        finally:
            if collecting:
                gc.enable()


class _ShortLoops(JITCodeLibrary):
    """For a search, whose loops mostly turn a few times. Unrolled, they are slower to compile and to run."""

    def _optimize_final_module(self) -> None:
        tuning = llvm.create_pipeline_tuning_options(speed_level=3)
        tuning.loop_unrolling = tuning.loop_interleaving = False
        tuning.loop_vectorization = True
        builder = llvm.create_pass_builder(self._codegen._tm, tuning)
        builder.getModulePassManager().run(self._final_module, builder)


class SearchCompiler(KernelCompiler):
    library = _ShortLoops


class _LinkedOnly(JITCodeLibrary):
    """For a step. numba would optimise it with all that it calls, and make machine code that never runs."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class StepCompiler(KernelCompiler):
    library = _LinkedOnly

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.targetctx = self.state.targetctx.subtarget()
        # numba files each compiled function under a built-in callable of its own. This one is never called.
        self.state.targetctx.get_executable = lambda *_: [].clear
        return super().compile_extra(function)
