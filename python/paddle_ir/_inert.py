"""The `Config` calls that are accepted without effect, and those that are refused."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NoReturn

from paddle_ir._enums import PrecisionType

_REQUIRED = object()
_FLOAT32 = PrecisionType.Float32

# Each call has its parameters with their defaults, and then what its getters give afterwards: the
# argument for a parameter's name, else the value itself.
_CALLS: dict[str, tuple[dict[str, object], dict[str, object]]] = {
    "enable_mkldnn": ({}, {"mkldnn_enabled": True}),
    "disable_mkldnn": ({}, {"mkldnn_enabled": False}),
    "enable_mkldnn_int8": ({"mkldnn_int8_enabled_op_types": ()}, {"mkldnn_int8_enabled": True}),
    "set_mkldnn_cache_capacity": ({"capacity": 0}, {}),
    "set_mkldnn_op": ({"ops": _REQUIRED}, {}),
    "disable_mkldnn_fc_passes": ({}, {}),
    "disable_glog_info": ({}, {"glog_info_disabled": True}),
    "enable_new_ir": ({"x": True}, {"new_ir_enabled": "x"}),
    "switch_specify_input_names": ({"x": True}, {"specify_input_name": "x"}),
    "switch_use_feed_fetch_ops": ({"x": True}, {"use_feed_fetch_ops_enabled": False}),
    "enable_new_executor": ({"x": True}, {}),
    "enable_memory_optim": ({"x": True}, {}),
    "enable_low_precision_io": ({"x": True}, {}),
    "use_optimized_model": ({"x": True}, {}),
    "set_optimization_level": ({"opt_level": 2}, {}),
    "enable_cinn": ({}, {}),
    "enable_save_optim_model": ({"save_optimized_model": False}, {}),
    "set_bfloat16_op": ({"ops": _REQUIRED}, {}),
    "exp_disable_mixed_precision_ops": ({"ops": _REQUIRED}, {}),
    "exp_enable_mixed_precision_ops": ({"ops": _REQUIRED}, {}),
    "exp_enable_use_cutlass": ({}, {}),
    "exp_sparse_conv_using_buffer": ({"kernels": _REQUIRED, "strides": _REQUIRED}, {}),
    "enable_onnxruntime": ({}, {"onnxruntime_enabled": True}),
    "disable_onnxruntime": ({}, {"onnxruntime_enabled": False}),
    "enable_ort_optimization": ({}, {}),
    "enable_openvino_engine": (
        {"inference_precision": _FLOAT32},
        {"openvino_engine_enabled": True},
    ),
    "enable_tensorrt_engine": (
        {
            "workspace_size": 1 << 30,
            "max_batch_size": 1,
            "min_subgraph_size": 3,
            "precision_mode": _FLOAT32,
            "use_static": False,
            "use_calib_mode": True,
            "use_cuda_graph": False,
        },
        {"tensorrt_engine_enabled": True, "tensorrt_precision_mode": "precision_mode"},
    ),
    "set_trt_dynamic_shape_info": (
        {
            "min_input_shape": {},
            "max_input_shape": {},
            "optim_input_shape": {},
            "disable_trt_plugin_fp16": False,
        },
        {"tensorrt_dynamic_shape_enabled": True},
    ),
    "collect_shape_range_info": (
        {"path": _REQUIRED},
        {"shape_range_info_collected": True, "shape_range_info_path": "path"},
    ),
    "enable_tuned_tensorrt_dynamic_shape": (
        {"shape_range_info_path": "", "allow_build_at_runtime": True},
        {
            "tuned_tensorrt_dynamic_shape": True,
            "shape_range_info_path": "shape_range_info_path",
            "trt_allow_build_at_runtime": "allow_build_at_runtime",
        },
    ),
    "enable_tensorrt_dla": ({"dla_core": 0}, {"tensorrt_dla_enabled": True}),
    "enable_tensorrt_inspector": (
        {"inspector_serialize": False},
        {"tensorrt_inspector_enabled": True},
    ),
    "enable_tensorrt_varseqlen": ({}, {"tensorrt_varseqlen_enabled": True}),
    "enable_tensorrt_explicit_quantization": ({}, {"tensorrt_explicit_quantization_enabled": True}),
    "set_tensorrt_optimization_level": (
        {"level": _REQUIRED},
        {"tensorrt_optimization_level": "level"},
    ),
    "enable_tensorrt_memory_optim": ({"engine_memory_sharing": True, "sharing_identifier": 0}, {}),
    "mark_trt_engine_outputs": ({"output_tensor_names": ()}, {}),
    "exp_disable_tensorrt_ops": ({"ops": _REQUIRED}, {}),
    "exp_disable_tensorrt_subgraph": ({"names": _REQUIRED}, {}),
    "exp_disable_tensorrt_dynamic_shape_ops": ({"x": _REQUIRED}, {}),
    "exp_specify_tensorrt_subgraph_precision": (
        {"fp16": _REQUIRED, "int8": _REQUIRED, "bfp16": _REQUIRED},
        {},
    ),
}

# The getters that do not start as False, and those that no call here changes.
_INITIAL: dict[str, object] = {
    "mkldnn_enabled": True,
    "tensorrt_precision_mode": _FLOAT32,
    "shape_range_info_path": "",
    "tensorrt_optimization_level": 3,
    "memory_pool_init_size_mb": 100,
    "fraction_of_gpu_memory_for_pool": 0.0,
    "use_xpu": False,
    "xpu_device_id": 0,
}

_REFUSED = {
    "XPU": ("enable_xpu", "set_xpu_config", "set_xpu_device_id", "xpu_config"),
    "IPU": ("enable_ipu", "set_ipu_config", "set_ipu_custom_info", "load_ipu_config"),
    "custom devices": ("enable_custom_device",),
    "custom passes": ("enable_custom_passes",),
    "NativeConfig": ("to_native_config",),
}


def refuse(call: str, feature: str) -> NoReturn:
    raise RuntimeError(f"{call}: paddle-ir does not support {feature}")


def _onednn(name: str) -> str:
    return name.replace("mkldnn", "onednn")


def _setter(
    name: str, defaults: dict[str, object], effects: dict[str, object]
) -> Callable[..., None]:
    def call(self: Any, *args: object, **kwargs: object) -> None:
        named = set(list(defaults)[len(args) :])
        given = defaults | dict(zip(defaults, args, strict=False)) | kwargs
        if (
            len(args) > len(defaults)
            or not kwargs.keys() <= named | set(map(_onednn, named))
            or any(value is _REQUIRED for value in given.values())
        ):
            raise TypeError(f"{name}() takes ({', '.join(defaults)})")
        for getter, value in effects.items():
            self._remembered[getter] = given[value] if isinstance(value, str) else value

    call.__doc__ = f"{name}({', '.join(defaults)}): accepted for compatibility, without effect."
    return call


def _getter(name: str) -> Callable[..., object]:
    def get(self: Any) -> object:
        return self._remembered.get(name, _INITIAL.get(name, False))

    get.__doc__ = "The value of a setting that has no effect."
    return get


def _refuser(name: str, feature: str) -> Callable[..., None]:
    def call(self: Any, *args: object, **kwargs: object) -> None:
        refuse(name, feature)

    call.__doc__ = f"Raises RuntimeError: there is no support for {feature}."
    return call


def _methods() -> Iterator[tuple[str, Callable[..., object]]]:
    for name, (defaults, effects) in _CALLS.items():
        yield name, _setter(name, defaults, effects)
    for name in {*_INITIAL}.union(*(effects for _, effects in _CALLS.values())):
        yield name, _getter(name)
    for feature, names in _REFUSED.items():
        yield from ((name, _refuser(name, feature)) for name in names)


def add_methods(config: type) -> None:
    """Give the class every call of the tables. Each `mkldnn` one is also spelt `onednn`."""
    for name, method in _methods():
        method.__name__, method.__qualname__ = name, f"{config.__name__}.{name}"
        setattr(config, name, method)
        setattr(config, _onednn(name), method)
