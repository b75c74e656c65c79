from pdfmill.api.records import Records
from tests.support.pdfs import make_pdf


def test_copies_in_two_folders_share_no_id_or_source_however_they_are_loaded(mill):
    def load(*paths):
        records = Records("page", 2000, len, {"engine": "stub"})
        return [(each.id, each.metadata["source"]) for p in paths for each in records.of(p)]

    for folder in "ab":
        mill.drop(f"{folder}/report.pdf", make_pdf())
    mill.once()
    whole = load("outputs")
    assert whole == load("outputs/a", "outputs/b/report.json")
    assert [source for _, source in whole] == ["a/report.pdf", "b/report.pdf"]
    converted = load("completed/a/report.pdf", "./completed/b/report.pdf")
    assert [source for _, source in converted] == [f"{mill.completed}/{x}/report.pdf" for x in "ab"]
    assert len({name for name, _ in whole + converted}) == 4
