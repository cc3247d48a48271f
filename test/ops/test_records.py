"""Promises that hold for all op records."""

import re
import sys
from pathlib import Path

import stored
from test_ops import CASES, load

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tools" / "op_gen"))

import document  # noqa: E402

OPS = {op.name: op for ops in document.read_families().values() for op in ops}
# Paddle's CPU predictor runs none of these.
WITHOUT_ORACLE = [
    "box_clip",
    "flash_attn",
    "fused_gemm_epilogue",
    "fused_rms_norm_ext",
    "fused_rotary_position_embedding",
    "fused_softmax_mask_upper_triangle",
    "pad2d",
    "rms_norm",
    "sync_batch_norm",
]


def test_every_op_has_a_case(tmp_path_factory):
    ran = set()
    for case, (model, files) in CASES.items():
        if model.endswith(".json"):
            ran.update(re.findall(r'"#":"1\.(\w+?)_?"', files[model].decode()))
            continue
        predictor, arrays = load(case, tmp_path_factory.mktemp("case"), optimise=False)
        for register in (predictor.register_input_hook, predictor.register_output_hook):
            register(lambda op, _name, _tensor: ran.add(re.split("[.:]", op)[1]))
        stored.play(predictor, arrays)
    assert sorted(set(OPS) - ran) == WITHOUT_ORACLE


def test_ops_without_an_oracle_are_tested_in_cpp():
    tests = "".join(path.read_text("utf-8") for path in (ROOT / "test" / "dialect").glob("*.cc"))
    assert [name for name in WITHOUT_ORACLE if f"pd::{OPS[name].function}(" not in tests] == []


def test_every_family_of_cases_is_stored():
    families = {path.stem for path in (stored.DATA.parent / "cases").glob("*.py")}
    assert families == {case.partition("/")[0] for case in CASES}


def test_list_of_ops_is_current():
    page = document.PAGE.read_text(encoding="utf-8")
    assert page == document.render(), "run tools/op_gen/document.py"


def test_kernels_are_found_through_other_ops():
    kernels_of = document.CallGraph().kernels_of
    assert kernels_of(OPS["einsum"]) == []
    assert kernels_of(OPS["cummax"]) == ["scan"]
    assert kernels_of(OPS["inverse"]) == ["lu", "solve_lower"]


def test_worked_example_is_real():
    page = (ROOT / "docs" / "adding-an-op.md").read_text(encoding="utf-8")
    examples = re.findall(r"`([\w/.]+)`:\n\n```\w+\n(.*?)```", page, re.DOTALL)
    assert len(examples) >= 4
    for path, code in examples:
        assert " ".join(code.split()) in " ".join((ROOT / path).read_text("utf-8").split())
