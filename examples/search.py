"""Keep a search index in step with pdfmill's feed, and ask it a question.

    pip install qdrant-client 'tokenizers>=1' huggingface-hub
    python search.py "How much is the rent?"

Run it where the daemon runs. The index is in `index/`. The first run downloads the model.
"""

import json
import os
import subprocess
import sys
import uuid
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

import numpy
import onnxruntime
from huggingface_hub import hf_hub_download
from qdrant_client import QdrantClient, models
from tokenizers import Tokenizer

import pdfmill

MODEL, MOST_TOKENS = "Xenova/all-MiniLM-L6-v2", 256
TEXT_TOKENS = MOST_TOKENS - 56  # The rest is for a passage's context.
INDEX, OUTPUTS = Path("index"), Path("outputs")
CURSOR = INDEX / "cursor"

model = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
vocabulary = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
vocabulary.padding = vocabulary.truncation = None
tokenizer = vocabulary.compile()


def embed(text: str) -> list[float]:
    ids = numpy.array([tokenizer.encode(text).ids[:MOST_TOKENS]], numpy.int64)
    inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
    return model.run(None, inputs)[0][0].mean(axis=0).tolist()


def apply(change: dict, index: QdrantClient) -> None:
    """A put replaces whatever its key had, so both kinds of change start by removing that."""
    key = models.FieldCondition(key="key", match=models.MatchValue(value=change["key"]))
    index.delete("passages", models.Filter(must=[key]))
    if change["op"] == "delete" or not (OUTPUTS / change["output"]).exists():
        return
    result = pdfmill.load(OUTPUTS / change["output"])
    if result.sha256 != change["sha256"]:
        return  # It has been replaced since, and a later change tells of that.
    for passage in result.passages(TEXT_TOKENS, length=lambda text: len(tokenizer.encode(text))):
        file = "/".join(filter(None, (result.source_file, passage.attachment)))
        pages = sorted({passage.first_page, passage.last_page})
        payload = {"key": change["key"], "file": file, "pages": pages, "text": passage.text}
        name = str(uuid.uuid5(uuid.NAMESPACE_OID, change["key"] + passage.id))
        vector = embed(f"{passage.context}\n{passage.text}")
        point = models.PointStruct(id=name, vector=vector, payload=payload)
        index.upsert("passages", [point])


def catch_up(index: QdrantClient) -> None:
    after = ["--after", CURSOR.read_text()] if CURSOR.exists() else []
    for line in subprocess.check_output(["pdfmill", "changes", *after]).splitlines():
        apply(change := json.loads(line), index)
        (draft := CURSOR.with_suffix(".new")).write_text(change["cursor"])
        draft.replace(CURSOR)


def main(question: str) -> None:
    index = QdrantClient(path=str(INDEX))
    if not index.collection_exists("passages"):
        vectors = models.VectorParams(size=384, distance=models.Distance.COSINE)
        index.create_collection("passages", vectors)
    catch_up(index)
    for hit in index.query_points("passages", embed(question), limit=3).points:
        pages = "-".join(map(str, hit.payload["pages"]))
        print(f"== {hit.payload['file']}, page {pages}\n{hit.payload['text']}\n")
    index.close()


if __name__ == "__main__":
    main(sys.argv[1])
