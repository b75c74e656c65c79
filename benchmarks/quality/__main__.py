"""Convert a corpus, score it, and print what changed for each document since a saved run."""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.quality import cases
from benchmarks.quality.report import Run, report

RUNS = Path(__file__).parents[2] / ".quality"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.quality", description=__doc__)
    add = parser.add_argument
    add("corpus", type=Path, help="each folder of documents in it is a set")
    add("sets", nargs="*", metavar="SET", help="such as tables or printed/digital; default: all")
    add("--save", action="store_true", help="afterwards, keep this run to compare later ones with")
    add("--saved", type=Path, default=RUNS / "saved", metavar="DIR", help="where that is kept")
    add("--no-convert", action="store_true", help="score the last run's results again")
    add("--flags", type=shlex.split, default=[], help="for pdfmill, as in --flags=--ocr=off")
    add("--python", default=sys.executable, help="convert with the pdfmill of this interpreter")
    add("-v", "--verbose", action="store_true", help="print every score, failure and warning")
    add("--diff", action="store_true", help="print the lines of Markdown that changed")
    arguments = parser.parse_intermixed_args()

    sets = find_sets(arguments.corpus)
    for chosen in arguments.sets or ["."]:
        if not any(name.is_relative_to(chosen) for name in sets):
            known = ", ".join(map(str, sets)) or "none"
            parser.error(f"no documents in {arguments.corpus / chosen}. The sets are: {known}")
    for name in sets:
        if any(map(name.is_relative_to, arguments.sets or ["."])):
            run_set(name, arguments)


def find_sets(corpus: Path) -> list[Path]:
    files = (*corpus.rglob("*.pdf"), *corpus.rglob(cases.FILE))
    return sorted({file.parent.relative_to(corpus) for file in files})


def run_set(name: Path, arguments: argparse.Namespace) -> None:
    folder = (arguments.corpus / name).resolve()
    label = "--".join(name.parts) or folder.name
    last, saved = RUNS / "last" / label, arguments.saved / label
    print(name if name.parts else label, flush=True)
    if not arguments.no_convert:
        convert(folder, last, arguments.python, arguments.flags)
    elif not last.exists():
        sys.exit("This set has not been converted yet. Leave out --no-convert.")
    now = Run.read(folder, last)
    before = Run.read(folder, saved) if saved.exists() else now
    print(*report(now, before, verbose=arguments.verbose, diff=arguments.diff), sep="\n")
    if arguments.save:
        shutil.rmtree(saved, ignore_errors=True)
        shutil.copytree(last, saved)
    elif before is now:
        print("  (no saved run to compare with: --save keeps this one)")


def convert(folder: Path, outputs: Path, python: str, flags: list[str]) -> None:
    """With the default settings, whatever this shell and folder say, and every kind of file."""
    shutil.rmtree(outputs, ignore_errors=True)
    outputs.mkdir(parents=True)
    variables = {key: value for key, value in os.environ.items() if not key.startswith("PDFMILL_")}
    variables["PDFMILL_ACCEPT"] = "pdf,images,office,mail"
    sets_below = [f"--ignore={each.name}" for each in folder.iterdir() if each.is_dir()]
    command = [os.path.abspath(python), "-m", "pdfmill", "convert", folder, "-o", outputs]
    with tempfile.TemporaryDirectory() as empty:
        done = subprocess.run(
            [*command, *sets_below, *flags], cwd=empty, env=variables, capture_output=True
        )
    lines = done.stderr.decode(errors="replace").splitlines()
    events = [json.loads(line) for line in lines if line.startswith("{")]
    if done.returncode > 1 or not any(event["event"] == "RUN_END" for event in events):
        sys.exit("\n".join(lines[-20:]))
    for event in events:
        if event["event"] in ("DOC_FAILED", "INTERNAL_ERROR"):
            print(f"  FAILED {event.get('doc')}: {event.get('reason') or event['exception']}")


if __name__ == "__main__":
    main()
