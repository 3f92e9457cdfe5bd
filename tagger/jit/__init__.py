"""How Python becomes machine code. Only this package knows of Numba's internals or of LLVM.

`decorators` compiles, by way of `pipeline`. `cache` keeps the result, and `table_cache` keeps large
tables beside it. `pinned` passes many arrays at once. `vectors` and `instructions` hold the few
operations that Python cannot express, and `hashing` is what kernels use in place of a dict.
"""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from tagger.jit.cache import COMPILING, source_digest
from tagger.jit.decorators import allocating_kernel, helper, inlined, kernel, stage
from tagger.jit.pinned import unchecked

__all__ = [
    "COMPILING", "Bools", "Floats", "Ints", "allocating_kernel", "helper", "inlined", "int64",
    "kernel", "source_digest", "stage", "uint32", "unchecked",
]  # fmt: skip

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

# Casts for use in kernels, where `int` leaves a narrow integer narrow.
int64 = cast(Callable[[Any], int], np.int64)
# For indices in hot loops. Numba tests each signed index, since a negative one counts from the end.
uint32 = cast(Callable[[Any], int], np.uint32)
