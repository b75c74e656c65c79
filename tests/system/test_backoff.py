from pdfmill.system.backoff import backoff


def test_the_wait_doubles_up_to_the_longest():
    assert [backoff(n, longest=3) for n in (1, 2, 3, 4, 10**6)] == [0.5, 1, 2, 3, 3]


def test_jitter_shortens_the_wait_by_at_most_half():
    waits = {backoff(3, first=1, longest=60, jitter=True) for _ in range(50)}
    assert len(waits) > 1
    assert all(2 <= wait <= 4 for wait in waits)
