"""List the tolerances that no test guards: those that can be halved or doubled unnoticed.

python -m benchmarks.tolerances FILE.py... [--tests PATH...]

A tolerance is a constant of the module that is a number, or a tuple of numbers. Each change is
tried in a process forked for it, so no file is touched.
"""

import argparse
import ast
import importlib.machinery
import os
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest

TESTS = ["tests/reading", "tests/markdown", "tests/engines/builtin"]
LEFT_OUT = ["--ignore=tests/converter/office", "--ignore=tests/engines/builtin/test_ocr.py"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.tolerances", description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--tests", nargs="+", default=[*TESTS, *LEFT_OUT], metavar="PATH")
    arguments = parser.parse_args()
    if not passes(arguments.tests):
        sys.exit("The tests fail with nothing changed.")
    count = unguarded = 0
    for file in arguments.files:
        for name, number in tolerances(ast.parse(file.read_bytes())):
            missed = [
                word
                for word, factor in (("halved", 0.5), ("doubled", 2))
                if passes(arguments.tests, (file.resolve(), number, factor))
            ]
            count, unguarded = count + 1, unguarded + bool(missed)
            if missed:
                print(f"{file}:{number.lineno}: {name} can be {' or '.join(missed)}", flush=True)
    print(f"{count - unguarded} of {count} are guarded both ways")
    sys.exit(bool(unguarded))


def tolerances(module: ast.Module) -> Iterator[tuple[str, ast.Constant]]:
    for statement in module.body:
        if isinstance(statement, ast.Assign):
            value = statement.value
            for number in value.elts if isinstance(value, ast.Tuple) else [value]:
                number = number.operand if isinstance(number, ast.UnaryOp) else number
                if isinstance(number, ast.Constant) and type(number.value) in (int, float):
                    yield ast.unparse(statement.targets[0]), number


def passes(tests: list[str], change: tuple[Path, ast.Constant, float] | None = None) -> bool:
    if child := os.fork():
        return os.waitpid(child, 0)[1] == 0
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    if change:
        load_changed(*change)
    os._exit(pytest.main(["-x", "-q", "--failed-first", "--tb=no", *tests]))


def load_changed(file: Path, number: ast.Constant, factor: float) -> None:
    """Have the next import of the file see the number multiplied."""
    tree = ast.parse(file.read_bytes())
    for _, own in tolerances(tree):
        if (own.lineno, own.col_offset) == (number.lineno, number.col_offset):
            own.value = own.value * factor
            if isinstance(number.value, int) and abs(number.value) > 1:
                own.value = int(own.value)
    loader = importlib.machinery.SourceFileLoader
    usual = loader.get_code
    loader.get_code = lambda self, name: (
        compile(tree, file, "exec") if Path(self.path) == file else usual(self, name)
    )


if __name__ == "__main__":
    main()
