"""What a reader of the page would say is there, as patterns in `checks.jsonl`.

    {"pdf": "a.pdf", "type": "regex", "pattern": "…", "why": "what a reader sees"}

The type says where to look. `not_` or `no_` before it says that the pattern must not be there.

    regex     the Markdown
    plain     the same, without asterisks and backslashes
    warning   the warnings' codes
    json      the whole result, written as one line
"""

import json
import re
from pathlib import Path

from benchmarks.quality.score import Results, Score

FILE = "checks.jsonl"


def score(folder: Path, results: Results) -> Score:
    if not (folder / FILE).exists():
        return Score()
    checks = [json.loads(line) for line in (folder / FILE).read_text().splitlines() if line.strip()]
    failed = [check for check in checks if not holds(check, results.get(Path(check["pdf"]).stem))]
    documents = {check["pdf"] for check in checks}
    right = documents - {check["pdf"] for check in failed}
    return Score(
        {
            "right": f"{len(right)}/{len(documents)}",
            "passed": f"{len(checks) - len(failed)}/{len(checks)}",
        },
        failed={(Path(c["pdf"]).stem, f"{c['why']} ({c['type']} {c['pattern']})") for c in failed},
    )


def holds(check: dict, result: dict | None) -> bool:
    if result is None:
        return False
    where = check["type"].removeprefix("not_").removeprefix("no_")
    text = {
        "regex": result["markdown"],
        "plain": re.sub(r"[*\\]", "", result["markdown"]),
        "warning": "\n".join(warning["code"] for warning in result["warnings"]),
        "json": json.dumps(result, ensure_ascii=False),
    }[where]
    return bool(re.search(check["pattern"], text, re.M)) == (where == check["type"])
