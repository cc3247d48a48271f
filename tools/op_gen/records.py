"""Reads op records from YAML. docs/adding-an-op.md describes the fields."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

# The type in a record -> its ArgKind and its C++ type.
TYPES = {
    "Tensor": ("kTensor", "Var"),
    "Tensor[]": ("kTensorList", "Vars"),
    "TensorArray": ("kTensorArray", "Vars"),
    "Tensor...": ("kTensorPack", "Vars"),
    "bool": ("kBool", "bool"),
    "int": ("kInt", "int64_t"),
    "float": ("kFloat", "double"),
    "str": ("kStr", "std::string"),
    "DataType": ("kDataType", "DataType"),
    "ScalarOp": ("kScalarOp", "ScalarOp"),
    "Scalar": ("kScalar", "Scalar"),
    "Dim": ("kDim", "Dim"),
    "int[]": ("kInts", "Ints"),
    "float[]": ("kFloats", "Floats"),
    "Scalar[]": ("kScalars", "Scalars"),
    "Dim[]": ("kDims", "Shape"),
}
BY_VALUE = {"bool", "int64_t", "double", "DataType", "ScalarOp"}
IN_KERNELS = {"Var": "Tensor", "Vars": "Tensors", "Dim": "int64_t", "Shape": "Ints"}
FIELDS = {
    "op", "args", "output", "like", "decompose", "kernel", "infer_meta", "elements",
    "data_type", "dtypes", "promote", "widen", "view", "inplace", "traits",
}  # fmt: skip
ARGUMENT = re.compile(r"(mutable )?(\w+(?:\[\]|\.\.\.)?)(\?)? (\w+)(?: = (.+))?")
RESULT = re.compile(r"(Tensor\[\]|TensorArray|Tensor)\((\w+)\)")


def camel_case(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


def as_parameter(cpp_type: str) -> str:
    return cpp_type if cpp_type in BY_VALUE else f"const {cpp_type}&"


@dataclass
class Slot:
    """An argument or a result."""

    name: str
    type: str
    mutable: bool = False
    optional: bool = False
    default: str | None = None

    @property
    def kind(self) -> str:
        return TYPES[self.type][0]

    @property
    def literal_type(self) -> str:
        return TYPES[self.type][1]

    @property
    def cpp_type(self) -> str:
        """A mutable Scalar may be any computed tensor, so it stays one."""
        return "Var" if self.mutable and self.type == "Scalar" else self.literal_type

    @property
    def is_tensor(self) -> bool:
        return self.type.startswith("Tensor")

    @property
    def is_operand(self) -> bool:
        return self.is_tensor or self.mutable

    @property
    def kernel_type(self) -> str:
        return IN_KERNELS.get(self.cpp_type, self.cpp_type)

    @property
    def build_type(self) -> str:
        """How the op class's Build takes it."""
        if self.is_tensor:
            return "const std::vector<Value>&" if self.type == "Tensor..." else "Value"
        if self.mutable:
            return f"const ValueOr<{IN_KERNELS.get(self.literal_type, self.literal_type)}>&"
        return as_parameter(self.cpp_type)

    @property
    def cpp_default(self) -> str:
        assert self.default is not None
        if self.type == "str":
            return f"std::string({json.dumps(self.default.strip(chr(34)))})"
        if self.type == "DataType":
            return "DataType::k" + self.default.capitalize().replace("Uint", "UInt")
        items = self.default.strip("[]").replace("inf", "HUGE_VAL")
        return f"{self.literal_type}{{{items}}}"


@dataclass
class Op:
    name: str
    args: list[Slot]
    results: list[Slot]
    fields: dict[str, Any]

    @property
    def function(self) -> str:
        return camel_case(self.name)

    def returns(self, tensor: str, many: str) -> str:
        types = [tensor if result.type == "Tensor" else many for result in self.results]
        return types[0] if len(types) == 1 else f"std::tuple<{', '.join(types)}>"

    def index(self, field: str) -> int:
        """The position of the argument that a field names, or -1."""
        names = [arg.name for arg in self.args]
        return names.index(self.fields[field]) if field in self.fields else -1

    @property
    def data_type_index(self) -> int:
        if "data_type" in self.fields:
            return self.index("data_type")
        candidates = (i for i, a in enumerate(self.args) if a.is_tensor or a.type == "DataType")
        return next(candidates, -1)


def parse_slots(text: str) -> list[Slot]:
    slots = []
    for item in re.findall(r"(?:[^,\[]|\[[^\]]*\])+", text.strip()[1:-1]):
        match = ARGUMENT.fullmatch(" ".join(item.split()))
        if not match or match[2] not in TYPES:
            raise ValueError(f"cannot read the argument {item.strip()!r}")
        slots.append(Slot(match[4], match[2], bool(match[1]), bool(match[3]), match[5]))
    return slots


def parse_op(fields: dict[str, Any], earlier: dict[str, Op]) -> Op:
    if unknown := set(fields) - FIELDS:
        raise ValueError(f"unknown fields {sorted(unknown)}")
    if "like" in fields:
        model = earlier[fields["like"]]
        call = f"{model.function}({', '.join(arg.name for arg in model.args)})"
        shared = {k: v for k, v in model.fields.items() if k not in ("kernel", "infer_meta")}
        fields = shared | {"decompose": call} | fields
    outputs = RESULT.findall(fields.get("output", "Tensor(out)"))
    results = [Slot(name, kind) for kind, name in outputs]
    op = Op(fields["op"], parse_slots(fields["args"]), results, fields)
    if unknown := set(fields.get("promote", [])) - {arg.name for arg in op.args}:
        raise ValueError(f"promote names no argument {sorted(unknown)}")
    return op


def read_family(path: Path) -> list[Op]:
    ops: dict[str, Op] = {}
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    for fields in yaml.load(path.read_text(encoding="utf-8"), loader):
        try:
            ops[fields["op"]] = parse_op(fields, ops)
        except (KeyError, ValueError) as error:
            raise SystemExit(f"{path}: op {fields.get('op')}: {error}") from error
    return list(ops.values())
