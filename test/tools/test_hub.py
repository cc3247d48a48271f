import sys

import hub_server
from saved_models import paddle_ir


def test_an_id_is_downloaded_once_and_then_works_offline(tmp_path):
    with hub_server.serve(tmp_path) as (environment, paths):
        result = paddle_ir("run", "someone/digits@v1.0", **environment)
        assert (result.returncode, result.stderr) == (0, "")
        assert "1x10" in result.stdout
        assert any(path.endswith("/v1.0") for path in paths)
        assert not any("README" in path for path in paths)
        paths.clear()
        offline = environment | {"HF_HUB_OFFLINE": "1"}
        assert paddle_ir("run", "someone/digits@v1.0", **offline).stdout == result.stdout
        assert not paths


def test_an_id_that_is_no_model(tmp_path):
    messages = {"absent": "Hugging Face did not give it", "text-only": "no exported Paddle model"}
    with hub_server.serve(tmp_path) as (environment, _):
        for name, message in messages.items():
            result = paddle_ir("inspect", f"someone/{name}", **environment)
            assert result.returncode == 2
            assert "Traceback" not in result.stderr
            assert message in result.stderr.splitlines()[-1]


def test_without_the_library_the_message_says_what_to_install(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    assert "pip install huggingface_hub" in command("inspect", "someone/digits", status=2)
