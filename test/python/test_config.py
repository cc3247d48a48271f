import copy
import json
import pickle
import shutil

import pytest
from paddle import inference
from paddle.inference import Config, PrecisionType
from small_models import DIGITS, check_digits, digits

PROGRAM, WEIGHTS = DIGITS / "inference.json", DIGITS / "inference.pdiparams"


@pytest.mark.parametrize(
    "arguments",
    [(DIGITS,), (str(DIGITS), "inference"), (PROGRAM, WEIGHTS), (bytes(PROGRAM), str(WEIGHTS))],
)
def test_ways_to_name_a_model(arguments):
    check_digits(digits(Config(*arguments)))


def test_files_set_one_at_a_time():
    config = Config()
    assert (config.prog_file(), config.params_file(), config.model_dir()) == ("", "", "")
    config.set_prog_file(PROGRAM)
    config.set_params_file(WEIGHTS)
    assert (config.prog_file(), config.params_file()) == (str(PROGRAM), str(WEIGHTS))
    check_digits(digits(config))


def test_buffers_are_copied_up_to_their_sizes():
    program, weights = bytearray(PROGRAM.read_bytes() + b"junk"), WEIGHTS.read_bytes()
    config = Config()
    config.set_model_buffer(program, len(program) - 4, weights, len(weights))
    program[:] = b""
    assert config.model_from_memory()
    check_digits(digits(config))
    with pytest.raises(ValueError, match="size 9"):
        config.set_model_buffer(b"{}", 9, b"", 0)


@pytest.mark.parametrize("folder", ["模型 é", "not-utf8-\udcff"])
def test_any_path_loads_and_is_named_in_errors(tmp_path, folder):
    path = shutil.copytree(DIGITS, tmp_path / folder)
    check_digits(digits(Config(path)))
    (path / WEIGHTS.name).write_bytes(b"")
    with pytest.raises(RuntimeError, match=WEIGHTS.name):
        digits(Config(path))


def test_a_program_that_an_editor_has_saved_again_loads_the_same(tmp_path):
    program = json.loads((DIGITS / "inference.json").read_text())
    text = json.dumps(program, indent="\t", sort_keys=True)
    (tmp_path / "model.JSON").write_text(text + "\n", encoding="utf-8-sig", newline="\r\n")
    check_digits(digits(inference.Config(tmp_path / "model.JSON", DIGITS / "inference.pdiparams")))


def test_a_missing_model_is_an_error_at_once(tmp_path):
    for arguments in [(tmp_path / "a.json", ""), (tmp_path, "a"), (tmp_path,), (tmp_path / "a",)]:
        with pytest.raises(RuntimeError, match=tmp_path.name):
            Config(*arguments)
    with pytest.raises(RuntimeError, match="no model"):
        digits(Config())


@pytest.mark.parametrize("duplicate", [Config, copy.copy, lambda c: pickle.loads(pickle.dumps(c))])
def test_copies_are_equal_and_independent(duplicate):
    config = Config(DIGITS)
    config.set_cpu_math_library_num_threads(3)
    config.enable_new_ir()
    other = duplicate(config)
    assert other.summary() == config.summary()
    assert other.new_ir_enabled()
    other.switch_ir_optim(False)
    other.enable_new_ir(False)
    assert config.ir_optim()
    assert config.new_ir_enabled()
    check_digits(digits(other))


def test_calls_without_effect_are_remembered_and_change_nothing():
    config = Config(DIGITS)
    summary = config.summary()
    assert (config.onednn_enabled(), config.tensorrt_engine_enabled()) == (True, False)
    config.disable_mkldnn()
    config.enable_onednn_int8(onednn_int8_enabled_op_types={"conv2d"})
    config.enable_tensorrt_engine(1 << 20, precision_mode=Config.Precision.Half)
    config.enable_tuned_tensorrt_dynamic_shape("ranges.pbtxt")
    config.set_tensorrt_optimization_level(5)
    config.switch_use_feed_fetch_ops(True)
    assert (config.onednn_enabled(), config.mkldnn_int8_enabled()) == (False, True)
    assert config.tensorrt_precision_mode() == PrecisionType.Half == 2
    assert config.shape_range_info_path() == "ranges.pbtxt"
    assert config.tensorrt_optimization_level() == 5
    assert not config.use_feed_fetch_ops_enabled()
    assert config.summary() == summary


@pytest.mark.parametrize(
    "call",
    [
        lambda c: c.enable_mkldnn(1),
        lambda c: c.enable_new_ir(y=True),
        lambda c: c.enable_new_ir(True, x=True),
        lambda c: c.collect_shape_range_info(),
    ],
)
def test_calls_without_effect_check_their_arguments(call):
    with pytest.raises(TypeError):
        call(Config())


def test_refusals_name_the_feature():
    with pytest.raises(RuntimeError, match="XPU"):
        Config().enable_xpu(1024, l3_locked=True)
    with pytest.raises(RuntimeError, match="XPU"):
        inference.XpuConfig()
    assert not hasattr(Config(), "enable_warp_drive")


def test_only_the_absence_of_a_gpu_is_announced(capfd):
    config = Config(DIGITS)
    check_digits(digits(config))
    assert capfd.readouterr() == ("", "")
    config.disable_glog_info()
    config.enable_use_gpu(100, 0)
    assert "GPU" in capfd.readouterr().err
    assert not config.use_gpu()


def test_passes_are_listed_and_deleted():
    config = Config(DIGITS)
    first, *rest = config.pass_builder().all_passes()
    config.delete_pass("a_pass_of_paddle")
    config.pass_builder().delete_pass(first)
    assert config.pass_builder().all_passes() == [name for name in rest if name != first]
    check_digits(digits(config))


def test_ir_is_printed_on_request(capfd, monkeypatch):
    config = Config(DIGITS)
    config.switch_ir_debug(True, ["no_such_pass"])
    digits(config)
    assert not capfd.readouterr().err
    config.switch_ir_debug()
    digits(config)
    assert "pd_op.data" in capfd.readouterr().err
    monkeypatch.setenv("FLAGS_print_ir", "1")
    digits()
    assert "pd_op.data" in capfd.readouterr().err


def test_profile(capfd):
    config = Config(DIGITS)
    with pytest.raises(RuntimeError, match="profiling is off"):
        digits(config).profile()
    config.enable_profile()
    predictor = digits(config)
    check_digits(predictor)
    report = predictor.profile()
    assert "conv" in report
    del predictor
    assert capfd.readouterr().err == report
