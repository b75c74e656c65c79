"""A result as JSON, and back. It is apart from `result.py`, since pydantic is slow to load."""

from pydantic import TypeAdapter

from pdfmill.converter.output.result import Result

RESULT = TypeAdapter(Result)


def to_json(result: Result) -> bytes:
    return RESULT.dump_json(result, indent=2) + b"\n"
