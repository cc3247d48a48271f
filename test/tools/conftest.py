import os
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[1] / "python"))  # For small_models.
os.environ["HF_HUB_OFFLINE"] = "1"  # Only the hub's tests, which have a server, say otherwise.


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command(capfd):
    """Runs the command line in this process, and gives what it printed."""
    from paddle_ir.tools import cli

    def run(*arguments, status=0):
        actual = cli.main([str(argument) for argument in arguments])
        out, err = capfd.readouterr()
        assert actual == status, out + err
        if status == 2:
            assert not out
            assert err.startswith("paddle-ir: ")
            return err
        assert not err
        return out

    return run
