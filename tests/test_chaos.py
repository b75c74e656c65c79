from benchmarks.chaos import FAULTS, Trial


def test_random_kills_lose_double_and_mismatch_nothing(box):
    box.environment["PDFMILL_ENGINE"] = "scripted"
    trial = Trial(box, 1, "keep", (".pdf", ".PDF"), search=False)
    trial.run(documents=20, kills=5)
    assert trial.audit() == {fault: [] for fault in FAULTS}

    (box.outputs / box.files("outputs")[0]).unlink()
    faults = trial.audit()
    assert (len(faults["lost"]), len(faults["wrong in the index"])) == (1, 2)
