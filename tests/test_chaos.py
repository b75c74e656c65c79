from benchmarks.chaos import FAULTS, audit, rampage


def test_random_kills_lose_double_and_mismatch_nothing(box):
    box.environment["PDFMILL_ENGINE"] = "scripted"
    dropped, _ = rampage(box, documents=20, kills=5, seed=1)
    assert audit(box, dropped) == {fault: [] for fault in FAULTS}

    (box.completed / box.files("completed")[0]).unlink()
    assert len(audit(box, dropped)["lost"]) == 1
