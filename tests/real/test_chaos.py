import pytest

from benchmarks.chaos import EVERY_KIND, FAULTS, Trial


@pytest.mark.timeout(600)
def test_an_index_ends_equal_to_the_results_after_kills_redos_overwrites_and_forgets(box):
    trial = Trial(box, 1, "overwrite", EVERY_KIND)
    trial.run(documents=60, kills=15)
    assert trial.audit() == {fault: [] for fault in FAULTS}


def test_random_kills_lose_double_and_mismatch_nothing(box):
    box.environment["PDFMILL_ENGINE"] = "scripted"
    trial = Trial(box, 1, "keep", (".pdf", ".PDF"), search=False)
    trial.run(documents=20, kills=5)
    assert trial.audit() == {fault: [] for fault in FAULTS}

    (box.outputs / box.files("outputs")[0]).unlink()
    faults = trial.audit()
    assert (len(faults["lost"]), len(faults["wrong in the index"])) == (1, 2)
