"""`Predictor`, the handles on its inputs and outputs, and `PredictorPool`."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NoReturn, overload

import numpy as np

from paddle_ir import _core, _gpu, _tensor
from paddle_ir._config import Config
from paddle_ir._enums import DataType
from paddle_ir._inert import refuse

if TYPE_CHECKING:
    from numpy.typing import NDArray

Hook = Callable[[str, str, _tensor.Tensor], object]


class Tensor:
    """A handle on an input or an output. It stays valid for as long as it is kept."""

    def __init__(self, handle: _core.Handle) -> None:
        self._handle = handle

    def copy_from_cpu(self, data: NDArray[Any] | _tensor.Tensor) -> None:
        """Set the input to a copy of the array, whose shape and dtype it takes."""
        if not isinstance(data, np.ndarray):
            data = self._as_array(data)
        self._handle.copy_from(data)

    def copy_to_cpu(self) -> NDArray[Any]:
        """The values, as a new array."""
        return self._handle.copy_to()

    def share_external_data(self, data: object) -> None:
        """Set the input to the tensor itself, so that runs see later changes to it.

        It is a `paddle.Tensor`, or any library's tensor on a GPU that has `__dlpack__`.
        """
        if _gpu.is_on_gpu(data):
            _gpu.memory_of(data).share_with(self._handle)
        elif isinstance(data, _tensor.Tensor):
            self._handle.share(data._owned())
        else:
            kind = type(data).__name__
            raise TypeError(f"share_external_data takes a paddle.Tensor or a GPU's, not {kind}")

    def __dlpack__(self, **options: Any) -> Any:
        """The values where they are. On a GPU they are not copied; later runs leave them alone."""
        return _gpu.value_of(self._handle).__dlpack__(**options)

    def __dlpack_device__(self) -> tuple[int, int]:
        return _gpu.value_of(self._handle).__dlpack_device__()

    def share_external_data_by_ptr_name(self, *args: object, **kwargs: object) -> NoReturn:
        """Raises RuntimeError."""
        refuse("share_external_data_by_ptr_name", "inputs in shared memory")

    def reshape(self, shape: Sequence[int], /) -> None:
        """Announce the input's shape. This is optional, since the data's own shape counts."""
        self._handle.reshape(shape)

    def shape(self) -> list[int]:
        """The extents, or `[0]` before any data."""
        return self._handle.shape()

    def declared_shape(self) -> list[int] | None:
        """The extents that the model declares, with -1 for a dynamic one. They are not binding."""
        return self._handle.declared_shape()

    def type(self) -> DataType:
        """The data's element type or, before any data, the one that the model declares."""
        return DataType[self._handle.dtype().upper()]

    def set_lod(self, lod: Sequence[Sequence[int]], /) -> None:
        """Remember sequence offsets. No op reads them."""
        self._handle.set_lod(lod)

    def lod(self) -> list[list[int]]:
        """What `set_lod` was given."""
        return self._handle.lod()

    @staticmethod
    def _as_array(data: object) -> NDArray[Any]:
        if isinstance(data, _tensor.Tensor):
            return data._array
        if isinstance(data, np.generic):
            return np.asarray(data)
        if isinstance(data, list) and data and isinstance(data[0], str):
            refuse("copy_from_cpu", "string inputs")
        raise TypeError(f"an input must be a NumPy array, not {type(data).__name__}")


class HookHandle:
    """A registered hook. Dropping the handle leaves the hook in place."""

    def __init__(
        self, predictor: Predictor, hook: Hook, output: bool, tensors: Iterable[str] | None
    ) -> None:
        if not callable(hook):
            raise TypeError(f"a hook must be callable, not {type(hook).__name__}")
        self._predictor = owner = weakref.ref(predictor)

        # The predictor alone owns the hook, so a hook that refers to it is an ordinary cycle that
        # the garbage collector can see.
        key = self._key = object()

        def call(op: str, name: str, array: NDArray[Any]) -> None:
            if (alive := owner()) is not None and key in alive._hooks:
                alive._hooks[key](op, name, _tensor.Tensor(array, name))

        names = [tensors] if isinstance(tensors, str) else tensors
        self._id = predictor._session.add_hook(call, output, None if names is None else list(names))
        predictor._hooks[key] = hook

    def remove(self) -> None:
        """Stop calling the hook. Once none is left, runs are as fast as before."""
        if (predictor := self._predictor()) is not None:
            predictor._hooks.pop(self._key, None)
            predictor._session.remove_hook(self._id)


class Predictor:
    """A compiled model. Threads may share one, and it pickles together with its model."""

    def __init__(self, config: Config, /) -> None:
        if not isinstance(config, Config):
            raise TypeError(f"a predictor is made from a Config, not {type(config).__name__}")
        self._start(Config(config), _core.Session(config._settings))

    def _start(self, config: Config, session: _core.Session) -> None:
        self._config, self._session = config, session
        self._hooks: dict[object, Hook] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Predictor, (self._config._self_contained(),)

    def get_input_names(self) -> list[str]:
        """The inputs' names, in exported order."""
        return self._session.input_names()

    def get_output_names(self) -> list[str]:
        """The outputs' names, in exported order."""
        return self._session.output_names()

    def get_tensor_names(self) -> list[str]:
        """The names that `register_output_hook` takes as `tensors`, in program order."""
        return self._session.tensor_names()

    def get_input_handle(self, name: str, /) -> Tensor:
        """The handle on an input."""
        return Tensor(self._session.input(name))

    def get_output_handle(self, name: str, /) -> Tensor:
        """The handle on an output."""
        return Tensor(self._session.output(name))

    @overload
    def run(self) -> None: ...
    @overload
    def run(self, inputs: Sequence[_tensor.Tensor | NDArray[Any]]) -> list[_tensor.Tensor]: ...
    def run(
        self, inputs: Sequence[_tensor.Tensor | NDArray[Any]] | None = None
    ) -> list[_tensor.Tensor] | None:
        """Run on the inputs that the handles hold; or run on a list, and return the outputs.

        A list is matched by name if its tensors have the inputs' names, else by position.
        Tensors on a GPU are shared rather than copied, and outputs that are made there stay there.
        """
        if inputs is None:
            self._session.run()
            return None
        if isinstance(inputs, np.ndarray):
            raise TypeError("run takes a list of inputs, not an array")
        names = self._session.input_order([getattr(data, "name", "") for data in inputs])
        for name, data in zip(names, inputs, strict=True):
            handle = self.get_input_handle(name)
            (handle.share_external_data if _gpu.is_on_gpu(data) else handle.copy_from_cpu)(data)
        self._session.run()
        output = self._session.output
        return [_gpu.value_of(output(name), name) for name in self.get_output_names()]

    def clone(self) -> Predictor:
        """A predictor that shares this one's weights and code, without inputs or hooks."""
        clone = Predictor.__new__(Predictor)
        clone._start(self._config, self._session.clone())
        return clone

    def register_input_hook(self, hook: Hook, /) -> HookHandle:
        """Call `hook(op, tensor_name, tensor)` for each operand of each op, before it runs.

        While it is registered, the model runs op by op, without the compiler.
        """
        return HookHandle(self, hook, False, None)

    def register_output_hook(
        self, hook: Hook, /, tensors: Iterable[str] | None = None
    ) -> HookHandle:
        """Call `hook(op, tensor_name, tensor)` for each result of each op, after it has run.

        While it is registered, the model runs op by op, without the compiler. With `tensors`, the
        hook sees only the tensors of those names, and the rest of the model stays compiled.
        """
        return HookHandle(self, hook, True, tensors)

    def try_shrink_memory(self) -> int:
        """Give scratch memory back to the system, and return how many bytes that was."""
        return self._session.shrink()

    def clear_intermediate_tensor(self) -> None:
        """The same as `try_shrink_memory`."""
        self._session.shrink()

    def fallback_count(self) -> int:
        """How many runs the compiled code could not serve, and plain kernels answered."""
        return self._session.fallback_count()

    def profile(self) -> str:
        """The time spent in each instruction so far. Needs `Config.enable_profile()`."""
        return self._session.profile()


class PredictorPool:
    """Predictors that share one model, such as one for each thread of a server."""

    def __init__(self, config: Config, size: int, /) -> None:
        if size < 1:
            raise ValueError(f"a pool needs at least one predictor, not {size}")
        first = Predictor(config)
        self._predictors = [first, *(first.clone() for _ in range(size - 1))]

    def retrieve(self, index: int, /) -> Predictor:
        """The predictor of this index: the same object each time."""
        if not 0 <= index < len(self._predictors):
            raise ValueError(f"index {index} is outside a pool of {len(self._predictors)}")
        return self._predictors[index]
