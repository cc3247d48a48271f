"""Which feed a run takes and which outputs a thread reads; signals, forks and exits."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from small_models import answer, counter, difference, feed, floats, identity, infer

FOR_EVER = {"start": np.array([0]), "step": np.array([0]), "stop": np.array([1])}
TO_THREE = FOR_EVER | {"step": np.array([1]), "stop": np.array([3])}


@pytest.mark.parametrize(
    "script",
    [
        # Each step is a thread and then: a number to feed, "run", or "=" and the answer to read.
        "a1 b2 arun brun a=1 b=2",
        "a1 b2 brun arun b=2 a=1",
        "a1 brun a=1 b=1 c=1",
        "a1 arun b2 arun a=2 b=2 arun a=2",
        "a1 arun b2 brun arun a=1 b=2",
        "a1 arun b2 brun c=2 a=1",
        "a1 arun brun b=1",
        "a1 brun a2 brun a=2 b=2",
    ],
)
def test_which_feed_and_which_outputs(script):
    predictor = identity([1])
    with ThreadPoolExecutor(1) as a, ThreadPoolExecutor(1) as b, ThreadPoolExecutor(1) as c:
        for step in script.split():
            thread, action = {"a": a, "b": b, "c": c}[step[0]], step[1:]
            if action == "run":
                thread.submit(predictor.run).result()
            elif action.startswith("="):
                assert thread.submit(answer, predictor).result() == int(action[1:]), step
            else:
                thread.submit(feed, predictor, x=floats(int(action))).result()


def test_each_call_may_come_from_a_new_thread():
    def apart(function, *args, **kwargs):
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(function, *args, **kwargs).result()

    predictor = difference()
    apart(feed, predictor, x=floats(1))
    for y in (5, 9):
        apart(feed, predictor, y=floats(y))
        apart(predictor.run)
        assert apart(answer, predictor) == y - 1


def test_busy_threads_get_their_own_answers():
    predictor = difference()

    def work(n):
        y = np.full(1 + n * 997 % 100_000, n + 1, np.float32)
        return np.array_equal(infer(predictor, y=y, x=floats(1)), y - 1)

    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(work, range(200)))


def test_ctrl_c_ends_an_endless_run():
    predictor = counter()
    feed(predictor, **FOR_EVER)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()  # Needs the GIL.
            predictor.run()
    finally:
        signal.signal(signal.SIGINT, previous)
    assert infer(predictor, **TO_THREE) == 3


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_forked_during_another_threads_run_can_run():
    predictor, running, forked = counter(), threading.Event(), threading.Event()
    handle = predictor.register_output_hook(lambda *_: (running.set(), forked.wait()))
    with ThreadPoolExecutor(1) as thread:
        result = thread.submit(infer, predictor, **TO_THREE)
        running.wait()
        if (child := os.fork()) == 0:
            status = 1
            try:
                handle.remove()
                status = int(infer(predictor, **TO_THREE)[0] != 3)
            finally:
                os._exit(status)
        forked.set()
        assert result.result() == 3
    assert os.waitpid(child, 0)[1] == 0


def test_python_exits_cleanly_while_a_daemon_thread_runs():
    code = """
import threading, time
from small_models import floats, identity, infer

class SlowToGo:  # Lets the thread ask for the GIL during shutdown.
    def __del__(self, sleep=time.sleep):
        sleep(0.1)

def serve(predictor):
    while True:
        infer(predictor, x=floats(1))
        started.set()

started, time.slow = threading.Event(), SlowToGo()
threading.Thread(target=serve, args=[identity([1])], daemon=True).start()
started.wait()
"""
    code = f"import sys; sys.path.append({str(Path(__file__).parent)!r})\n{code}"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")
