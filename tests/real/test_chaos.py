import pytest

from benchmarks.chaos import EVERY_KIND, FAULTS, Trial


@pytest.mark.timeout(600)
def test_an_index_ends_equal_to_the_results_after_kills_redos_overwrites_and_forgets(box):
    trial = Trial(box, 1, "overwrite", EVERY_KIND)
    trial.run(documents=60, kills=15)
    assert trial.audit() == {fault: [] for fault in FAULTS}
