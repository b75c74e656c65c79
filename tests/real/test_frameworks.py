"""LangChain, LlamaIndex and the search example, with the real packages and the real model."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.real.rig import CACHE, HERE
from tests.support.kinds import sample
from tests.support.pdfs import make_pdf, page_text

EXAMPLE = HERE.parents[1] / "examples/search.py"

LANGCHAIN = """
from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_core.vectorstores import InMemoryVectorStore
from pdfmill.api.langchain import PdfmillLoader

def load(path, **options):
    documents = PdfmillLoader(path, **options).load()
    store = InMemoryVectorStore.from_documents(documents, DeterministicFakeEmbedding(size=4))
    stored = store.get_by_ids([document.id for document in documents])
    return [(each.id, each.page_content, each.metadata) for each in stored]
"""
LLAMAINDEX = """
from llama_index.core import MockEmbedding, SimpleDirectoryReader, VectorStoreIndex
from pdfmill.api.llamaindex import PdfmillReader

def load(path, **options):
    documents = PdfmillReader(**options).load_data(path)
    VectorStoreIndex(documents, embed_model=MockEmbedding(embed_dim=4))
    return [(each.id_, each.text, each.metadata) for each in documents]

folder = SimpleDirectoryReader("completed", file_extractor={".pdf": PdfmillReader(by="page")})
assert [(d.metadata["file_name"], d.metadata["page"]) for d in folder.load_data()] == [
    ("a.pdf", 1), ("a.pdf", 2), ("copy.pdf", 1), ("copy.pdf", 2)
]
"""
LOADS = """
import json
print(json.dumps([
    load("completed/a.pdf", by="page", ocr="off"),
    load("outputs/a.json", by="document"),
    load("outputs", max_chars=50),
]))
"""


@pytest.fixture
def python(box):
    """Runs our own Python, with the frameworks' packages behind ours."""
    [packages] = (CACHE / "frameworks").glob("lib/*/site-packages")
    boot = f"import runpy, site, sys; site.addsitedir({str(packages)!r}); del sys.argv[0]; "
    command = [sys.executable, "-c", f"{boot}runpy.run_path(sys.argv[0], run_name='__main__')"]
    return lambda *arguments: subprocess.check_output([*command, *arguments], text=True)


@pytest.mark.parametrize("script", [LANGCHAIN, LLAMAINDEX], ids=["LangChain", "LlamaIndex"])
def test_a_framework_loads_a_pdf_and_the_outputs(box, python, script):
    for name in ("a.pdf", "copy.pdf"):
        box.drop(name, make_pdf(2))
    assert box.run("run", "--once").returncode == 0
    Path("script.py").write_text(script + LOADS)
    pages, [document], passages = json.loads(python("script.py"))
    texts = [page_text(1), page_text(2)]
    assert [(text, data["page"]) for _, text, data in pages] == list(
        zip(texts, [1, 2], strict=True)
    )
    assert document[1] == "\n\n".join(texts)
    assert [text for _, text, _ in passages] == texts * 2
    assert [data["source"] for *_, data in passages] == ["a.pdf"] * 2 + ["copy.pdf"] * 2
    assert [data["context"] for *_, data in passages[:2]] == ["a.pdf"] * 2
    assert len({name for name, *_ in passages}) == 4
    values = (value for *_, data in (*pages, document, *passages) for value in data.values())
    assert {type(value) for value in values} == {str, int}


INCREMENTAL = """
from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_core.indexing import InMemoryRecordManager, index
from langchain_core.vectorstores import InMemoryVectorStore
from pdfmill.api.langchain import PdfmillLoader

store, records = InMemoryVectorStore(DeterministicFakeEmbedding(size=4)), InMemoryRecordManager("")
for path in ("a/report.pdf", "b/report.pdf"):
    loader = PdfmillLoader(path, ocr="off")
    index(loader, records, store, cleanup="incremental", source_id_key="source")
print(*sorted(each["text"] for each in store.store.values()), sep="\\n")
"""
REMOTE = """
import fsspec
from llama_index.core import SimpleDirectoryReader
from pdfmill.api.llamaindex import PdfmillReader

remote = fsspec.filesystem("memory")
for path in ("a/report.pdf", "b/report.pdf"):
    remote.put_file(path, f"/docs/{path}")
readers = {".pdf": PdfmillReader(ocr="off")}
folder = SimpleDirectoryReader("/docs", fs=remote, recursive=True, file_extractor=readers)
documents = folder.load_data()
assert [each.metadata["source"] for each in documents] == [
    "memory:///docs/a/report.pdf", "memory:///docs/b/report.pdf"
]
print(*(each.text for each in documents), sep="\\n")
"""


@pytest.mark.parametrize("script", [INCREMENTAL, REMOTE], ids=["incremental", "remote"])
def test_two_files_of_one_name_both_reach_the_index(python, script):
    for label in "ab":
        Path(label).mkdir()
        Path(label, "report.pdf").write_bytes(make_pdf(1, label))
    Path("script.py").write_text(script)
    assert python("script.py").splitlines() == [page_text(1, label) for label in "ab"]


def test_the_example_finds_a_figure_on_its_page_until_it_is_forgotten(box, python, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    box.drop("ledger.xlsx", sample("ledger.xlsx"))
    box.drop("talk.pptx", sample("talk.pptx"))
    box.drop("other.pdf", make_pdf(3))
    assert box.run("run", "--once", "--accept", "pdf,office").returncode == 0
    question = "How much did the oak cost?"
    best = python(EXAMPLE, question).split("== ")[1]
    assert best.startswith("ledger.xlsx, page 1")
    assert "£1,234,567.89" in best
    assert box.run("forget", "ledger.xlsx", "--yes").returncode == 0
    after = python(EXAMPLE, question)
    assert ("==" in after, "1,234,567" in after) == (True, False)
