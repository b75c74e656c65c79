import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import psutil
import pytest

from pdfmill.errors import (
    AttemptError,
    CancelledError,
    ConfigError,
    DocumentError,
    EngineCrashError,
    UnavailableError,
)
from pdfmill.system.children import child as child_module
from pdfmill.system.children import pool as pool_module
from pdfmill.system.children.pool import ChildPool
from pdfmill.system.children.sandbox import Sandbox
from tests.support.box import PLUGINS
from tests.support.waiting import wait_for


@pytest.fixture
def pool(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(PLUGINS)
    pool = ChildPool(memory=200 * 2**20, sandbox=Sandbox(owns=(tmp_path,)))
    yield pool
    pool.close()


def call(pool, *arguments, **options):
    return pool.call(*arguments, returns=Any, **options)


def pid(pool):
    return call(pool, "os:getpid", timeout=60)


def test_a_child_is_kept_for_the_next_call_even_after_an_exception(pool):
    first = pid(pool)
    with pytest.raises(AttemptError, match="KeyError"):
        call(pool, "scripted_reader:obey", "raise", timeout=60)
    assert pid(pool) == first != os.getpid()


@pytest.mark.parametrize(
    ("order", "timeout", "code"),
    [("hang", 0.2, "timed_out"), ("segfault", 60, "crashed"), ("hog", 60, "out_of_memory")],
)
def test_a_hang_crash_or_blow_up_costs_one_child_and_disturbs_no_other(
    pool, tmp_path, order, timeout, code
):
    with ThreadPoolExecutor() as threads:
        other = threads.submit(call, pool, "scripted_reader:obey", "wait-for", "go", timeout=100)
        with pytest.raises(AttemptError) as caught:
            call(pool, "scripted_reader:obey", order, timeout=timeout)
        (tmp_path / "go").touch()
        assert other.result() is None
    assert caught.value.code == code


def test_a_cancelled_call_ends_its_child(pool):
    child, cancel = pid(pool), threading.Event()
    answers = iter([False])
    cancel.is_set = lambda: next(answers, True)  # Set just after the call has begun.
    with pytest.raises(CancelledError):
        call(pool, "signal:pause", timeout=60, cancel=cancel)
    assert not psutil.pid_exists(child)


def test_a_child_that_was_killed_while_idle_is_replaced_at_no_cost(pool):
    child = psutil.Process(pid(pool))
    child.kill()
    wait_for(lambda: child.status() == psutil.STATUS_ZOMBIE)
    assert pid(pool) != child.pid


def test_only_a_heavy_child_is_let_go_after_a_quiet_while(pool, monkeypatch):
    child = pid(pool)
    pool_module.retire_idle_children(now=1e12)
    assert pid(pool) == child
    monkeypatch.setattr(pool_module, "_HEAVY_BYTES", 1)
    pool_module.retire_idle_children(now=1e12)
    assert not psutil.pid_exists(child)


def test_a_child_is_given_no_secret(pool, monkeypatch):
    monkeypatch.setenv("PDFMILL_API_KEY", "secret")
    assert call(pool, "os:getenv", "PDFMILL_API_KEY", timeout=60) is None


def test_a_broken_installation_is_not_blamed_on_a_document(pool):
    with pytest.raises(ConfigError, match="installation is broken"):
        call(pool, "no_such_module:read", timeout=60)


def test_a_child_that_cannot_start_is_not_blamed_on_a_document(pool, monkeypatch):
    monkeypatch.setattr(child_module, "_BOOT", "raise SystemExit(1)")
    with pytest.raises(UnavailableError, match="does not start: exit status 1"):
        pid(pool)


def test_a_child_that_another_program_kills_is_replaced_at_no_cost(pool, tmp_path, events):
    (tmp_path / "signals").write_text(f"{signal.SIGKILL:d} {signal.SIGINT:d}")
    assert call(pool, "scripted_reader:obey", "signal-self", "signals", timeout=60) is None
    assert [event["signal"] for event in events.named("CHILD_KILLED")] == ["SIGKILL", "SIGINT"]


def test_children_that_are_killed_again_and_again_are_an_outage(pool):
    with pytest.raises(EngineCrashError):
        call(pool, "signal:raise_signal", signal.SIGTERM, timeout=60)


def test_a_child_that_the_kernel_kills_is_out_of_memory(pool, monkeypatch):
    monkeypatch.setattr(child_module, "_count_oom_kills", iter(range(9)).__next__)
    with pytest.raises(AttemptError, match="too much memory"):
        call(pool, "signal:raise_signal", signal.SIGKILL, timeout=60)


WHOLE = "def read():\n    return helper()\n\ndef helper():\n    return 'read'\n"


@pytest.mark.parametrize(
    "half", ["", WHOLE[:8], WHOLE[:32]], ids=["empty", "within a statement", "between two"]
)
def test_a_half_written_module_blames_no_document_and_is_loaded_anew(
    pool, tmp_path, monkeypatch, half
):
    def install(source):
        (tmp_path / "upgraded.py").write_text(source)
        os.utime(tmp_path / "upgraded.py", (time.time(),) * 2)  # The kernel's own clock lags.

    monkeypatch.syspath_prepend(tmp_path)
    install(half)
    with pytest.raises(ConfigError):
        call(pool, "upgraded:read", timeout=60)
    install(WHOLE)
    assert call(pool, "upgraded:read", timeout=60) == "read"


def test_a_plug_ins_own_error_arrives_as_ours_with_its_words(pool):
    with pytest.raises(DocumentError, match="its own words") as caught:
        call(pool, "scripted_reader:obey", "refuse", timeout=60)
    assert type(caught.value) is DocumentError
