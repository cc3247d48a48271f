"""`paddle.inference.Config`."""

from __future__ import annotations

import copy
import operator
import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from paddle_ir import _core, _inert
from paddle_ir._enums import PrecisionType

Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]

_GPU_PRECISIONS = {PrecisionType.Half: "float16", PrecisionType.Bfloat16: "bfloat16"}


class Settings:
    """The fields of `pir::Settings`, which the extension reads by name."""

    from_memory = False
    prog_buffer = params_buffer = b""
    prog_file = params_file = model_dir = cache_dir = b""
    ir_optim = True
    threads = 0
    deleted_passes: tuple[str, ...] = ()
    print_ir = False
    printed_passes: tuple[str, ...] = ()
    profile = False
    allow_16_bit = False
    gpu: int | None = None
    gpu_precision = "float32"


class PassBuilder:
    """A view of a `Config`'s passes."""

    def __init__(self, config: Config) -> None:
        self._config = config

    def all_passes(self) -> list[str]:
        """The passes that will run, in order."""
        deleted = self._config._settings.deleted_passes
        return [name for name in _core.pass_names() if name not in deleted]

    def delete_pass(self, name: str) -> None:
        """The same as `Config.delete_pass`."""
        self._config.delete_pass(name)


class Config:
    """Which model to load, and how to run it.

    `Config(program, weights)`, `Config(folder, prefix)` and `Config(folder)` call `set_model`.
    `Config(other)` is an independent copy. One `Config` may serve many predictors, and pickles.
    """

    Precision = PrecisionType
    Float32 = PrecisionType.Float32
    Int8 = PrecisionType.Int8
    Half = PrecisionType.Half
    Bfloat16 = PrecisionType.Bfloat16

    def __init__(self, first: Config | Path | None = None, second: Path | None = None, /) -> None:
        self._settings = Settings()
        self._remembered: dict[str, object] = {}
        if isinstance(first, Config):
            self._settings = copy.copy(first._settings)
            self._remembered = dict(first._remembered)
        elif first is not None:
            self.set_model(first, second)

    def __copy__(self) -> Config:
        return Config(self)

    if TYPE_CHECKING:  # For the methods that _inert adds.

        def __getattr__(self, name: str) -> Callable[..., Any]: ...

    def set_model(self, first: Path, second: Path | None = None, /) -> None:
        """Name the model: (program, weights or ""), (folder, prefix) or just its folder."""
        folder = program = weights = b""
        if second is None:
            folder = os.fsencode(first)
            _core.find_model(folder)
        else:
            program, weights = _core.find_model(os.fsencode(first), os.fsencode(second))
        settings = self._settings
        settings.model_dir, settings.prog_file, settings.params_file = folder, program, weights
        settings.from_memory, settings.prog_buffer, settings.params_buffer = False, b"", b""

    def set_prog_file(self, path: Path, /) -> None:
        """Name the program: a `.json` or `.pdmodel` file."""
        self._settings.prog_file = os.fsencode(path)

    def set_params_file(self, path: Path, /) -> None:
        """Name the weights: a `.pdiparams` file."""
        self._settings.params_file = os.fsencode(path)

    def set_model_buffer(
        self, program: bytes | str, program_size: int, weights: bytes, weights_size: int, /
    ) -> None:
        """Take the model from the contents of its two files."""
        buffers = _head(program, program_size), _head(weights, weights_size)
        self._settings.prog_buffer, self._settings.params_buffer = buffers
        self._settings.from_memory = True

    def prog_file(self) -> str:
        """The program's path, or ""."""
        return os.fsdecode(self._settings.prog_file)

    def params_file(self) -> str:
        """The weights' path, or ""."""
        return os.fsdecode(self._settings.params_file)

    def model_dir(self) -> str:
        """The folder given alone to `set_model`, or ""."""
        return os.fsdecode(self._settings.model_dir)

    def model_from_memory(self) -> bool:
        """Whether the model comes from `set_model_buffer`."""
        return self._settings.from_memory

    def set_cpu_math_library_num_threads(self, threads: int, /) -> None:
        """Use at most this many threads. The default is the available cores, up to 8."""
        self._settings.threads = operator.index(threads)

    def cpu_math_library_num_threads(self) -> int:
        """The bound that was set, or 1."""
        return self._settings.threads or 1

    def enable_use_gpu(
        self,
        memory_pool_init_size_mb: int,
        device_id: int = 0,
        precision_mode: PrecisionType = PrecisionType.Float32,
    ) -> None:
        """Run on a GPU. With none at all, it prints a notice and uses the CPU.

        Memory is taken as it is needed, so the size has no effect. `Half` and `Bfloat16` are for
        the operands of large convolutions and matrix products.
        """
        precision = _GPU_PRECISIONS.get(PrecisionType(precision_mode), "float32")
        if _core.find_gpu_or_announce():
            self._settings.gpu, self._settings.gpu_precision = operator.index(device_id), precision
            self._remembered["memory_pool_init_size_mb"] = memory_pool_init_size_mb

    def disable_gpu(self) -> None:
        """Run on the CPU, which is the default."""
        self._settings.gpu = None

    def use_gpu(self) -> bool:
        """Whether a GPU was asked for, and there is one."""
        return self._settings.gpu is not None

    def gpu_device_id(self) -> int:
        """The GPU's number, or 0."""
        return self._settings.gpu or 0

    def enable_onednn_bfloat16(self) -> None:
        """Allow 16-bit arithmetic, which is faster and slightly less exact."""
        self._settings.allow_16_bit = True

    enable_mkldnn_bfloat16 = enable_onednn_bfloat16

    def switch_ir_optim(self, x: bool = True) -> None:
        """With False, run every op as it is written, on plain kernels."""
        self._settings.ir_optim = bool(x)

    def ir_optim(self) -> bool:
        """Whether the model will be compiled."""
        return self._settings.ir_optim

    def delete_pass(self, name: str, /) -> None:
        """Skip the pass of this name. Unknown names, such as Paddle's, are ignored."""
        self._settings.deleted_passes += (name,)

    def pass_builder(self) -> PassBuilder:
        """An object that lists and deletes passes."""
        return PassBuilder(self)

    def switch_ir_debug(self, x: bool = True, passes: Iterable[str] = ()) -> None:
        """Print the IR to stderr after every pass, or after the named ones."""
        self._settings.print_ir, self._settings.printed_passes = bool(x), tuple(passes)

    def enable_profile(self) -> None:
        """Time each instruction, for `Predictor.profile()` and a report when the predictor ends."""
        self._settings.profile = True

    def set_optim_cache_dir(self, path: Path, /) -> None:
        """Cache compiled code in this folder."""
        self._settings.cache_dir = os.fsencode(path)

    def summary(self) -> str:
        """The settings that have an effect, one a line."""
        return os.fsdecode(_core.summary(self._settings))

    def _self_contained(self) -> Config:
        """A copy that holds the model's bytes, unless the weights are a file each."""
        config, settings = Config(self), self._settings
        if settings.from_memory:
            return config
        files = settings.prog_file, settings.params_file
        program, weights = files if settings.prog_file else _core.find_model(settings.model_dir)
        if not os.path.isdir(weights):
            text, data = _read(program), _read(weights) if os.path.exists(weights) else b""
            config.set_model_buffer(text, len(text), data, len(data))
        return config


def _head(buffer: bytes | str, size: int) -> bytes:
    if not 0 <= size <= len(buffer):
        raise ValueError(f"set_model_buffer: size {size} for a buffer of {len(buffer)} bytes")
    head = buffer[:size]
    return head.encode() if isinstance(head, str) else bytes(head)


def _read(path: bytes) -> bytes:
    with open(path, "rb") as file:
        return file.read()


_inert.add_methods(Config)
