from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from pdfmill.errors import AttemptError
from pdfmill.model import Chunk, Step
from pdfmill.scheduler.planner import Route, Verdict, after_crashes, after_failure, plan

EASY, HARD = Step("builtin", "off"), Step("server", "auto")
SCAN, REPAIR = Step("builtin", "auto"), Step("builtin", "force")
HYBRID = Route(EASY, HARD, SCAN, REPAIR)


def planned(route, count, verdicts=(), begun=(), size=10):
    stored = {step: {} for step in route.steps} | dict(verdicts)
    return plan(route, count, stored, begun, dict.fromkeys(route.steps, size))


def test_45_pages_are_five_chunks():
    assert [(c.number, c.pages[0], c.pages[-1]) for c in planned(Route(EASY), 45)] == [
        (1, 1, 10),
        (2, 11, 20),
        (3, 21, 30),
        (4, 31, 40),
        (5, 41, 45),
    ]


def test_hard_pages_are_batched_however_far_apart_and_scans_go_their_own_way():
    first = {n: Verdict(1, hard=n % 10 == 0, scanned=n == 50) for n in range(1, 101)}
    assert [(c.step, c.pages) for c in planned(HYBRID, 100, {EASY: first})] == [
        (HARD, (10, 20, 30, 40, 60, 70, 80, 90, 100)),
        (SCAN, (50,)),
    ]


def test_a_doubtful_page_is_redone_once_and_no_more():
    route, doubtful = Route(HARD, repair=REPAIR), {1: Verdict(1, doubtful=True)}
    assert [c.step for c in planned(route, 1, {HARD: doubtful})] == [REPAIR]
    assert planned(route, 1, {HARD: doubtful, REPAIR: doubtful}) == []


def test_a_chunk_begun_under_other_settings_is_dropped():
    assert [c.step for c in planned(Route(EASY), 2, begun=[Chunk(HARD, (1, 2), 1)])] == [EASY]


def test_retries_back_off_further_each_time():
    [second] = after_failure(Chunk(EASY, (1, 2), 1), AttemptError("crashed"), 2, 100, 9)
    [third] = after_failure(second, AttemptError("crashed"), 2, 100, 9)
    assert 100 < second.not_before < third.not_before


@given(count=st.integers(1, 60), size=st.integers(1, 20), data=st.data())
def test_whatever_fails_each_good_page_is_stored_once_and_each_bad_one_named(count, size, data):
    pages = st.sets(st.integers(1, count), max_size=3)
    bad, deadly = data.draw(pages), data.draw(pages)
    stored, begun = {}, []
    while True:
        chunks = planned(Route(EASY), count, {EASY: stored}, begun, size)
        if not (runnable := [c for c in chunks if not c.code]):
            break
        assert len({c.number for c in chunks}) == len(chunks)
        chunk, spare = data.draw(st.sampled_from(runnable)), 1000 + max(c.number for c in chunks)
        begun = [c for c in begun if c != chunk]
        if deadly & set(chunk.pages):
            begun += after_crashes(replace(chunk, crashes=chunk.crashes + 1), spare)
        elif bad & set(chunk.pages):
            begun += after_failure(chunk, AttemptError("timed_out"), 2, 0, spare)
        else:
            assert not stored.keys() & set(chunk.pages)
            stored |= dict.fromkeys(chunk.pages, Verdict(chunk.number))
    assert stored.keys() == set(range(1, count + 1)) - bad - deadly
    assert {c.pages: c.code for c in chunks} == {
        (page,): "crashed_service" if page in deadly else "timed_out" for page in bad | deadly
    }
