"""Equations as LaTeX, from OOXML's markup and from the MathML of OpenDocument."""

import re

from pdfmill.converter.office.flow import Flow
from pdfmill.converter.office.look import Look
from pdfmill.converter.office.package import Element, attribute, local_name
from pdfmill.model.changes import Reason
from pdfmill.model.runs import Style

_ESCAPES = str.maketrans(
    {"\\": r"\backslash ", "^": r"\hat{}", "~": r"\sim ", **{c: f"\\{c}" for c in "{}#$%&_"}}
)
_OMML = {
    "f": r"\frac{<num>}{<den>}", "sSup": "{<e>}^{<sup>}", "sSub": "{<e>}_{<sub>}",
    "sSubSup": "{<e>}_{<sub>}^{<sup>}", "sPre": "{}_{<sub>}^{<sup>}<e>",
    "rad": r"\sqrt[<deg>]{<e>}", "func": r"<fName>\,<e>", "bar": r"\overline{<e>}",
    "limLow": r"\underset{<lim>}{<e>}", "limUpp": r"\overset{<lim>}{<e>}",
    "nary": "<chr>_{<sub>}^{<sup>}{<e>}", "acc": "<chr>{<e>}", "borderBox": r"\boxed{<e>}",
}  # fmt: skip
_MATHML = {
    "mfrac": r"\frac{<0>}{<1>}", "msup": "{<0>}^{<1>}", "msub": "{<0>}_{<1>}",
    "msubsup": "{<0>}_{<1>}^{<2>}", "munderover": "{<0>}_{<1>}^{<2>}", "mroot": r"\sqrt[<1>]{<0>}",
    "munder": r"\underset{<1>}{<0>}", "mover": r"\overset{<1>}{<0>}",
}  # fmt: skip
_SIGNS = {
    "∑": r"\sum", "∏": r"\prod", "∫": r"\int", "∬": r"\iint", "∮": r"\oint", "\u0302": r"\hat",
    "\u0303": r"\tilde", "\u0304": r"\bar", "\u0305": r"\bar", "\u0307": r"\dot",
    "\u0308": r"\ddot", "\u20d7": r"\vec",
}  # fmt: skip
_TOKENS = {"t", "mi", "mn", "mo", "mtext", "ms"}
_GAPS = {"m": r" \\ ", "eqArr": r" \\ ", "mtable": r" \\ ", "mr": " & ", "mtr": " & "}
_SLOT = re.compile(r"<(\w+)>")
_NEEDLESS = re.compile(r"(?<=\\sqrt)\[\]|(?<!\\)[_^]\{\}")


def add_formula(flow: Flow, formula: Element, look: Look) -> None:
    stored: list[str] = []
    latex = _NEEDLESS.sub("", _latex(formula, stored))
    style = Style(math=True, struck=look.style.struck, inserted=look.style.inserted)
    flow.write(Reason.FORMULA, "".join(stored), " ".join(latex.split()), Look(style, look.hidden))


def _latex(element: Element, stored: list[str]) -> str:
    """Add the text that is used to `stored`."""
    name = local_name(element)
    if name in _TOKENS:
        stored.append(element.text or "")
        return stored[-1].translate(_ESCAPES)
    children = [each for each in element if not local_name(each).endswith(("Pr", "annotation"))]
    parts = [_latex(child, stored) for child in children]
    if name in _MATHML:
        return _SLOT.sub(lambda slot: "".join(parts[int(slot[1]) :][:1]), _MATHML[name])
    if name in _OMML:
        sign = _setting(element, "chr", "∫" if name == "nary" else "\u0302")
        named = dict(zip(map(local_name, children), parts, strict=True))
        named["chr"] = _SIGNS.get(sign, sign)
        is_stack = _setting(element, "type", "") == "noBar"
        template = r"{<num> \atop <den>}" if is_stack else _OMML[name]
        return _SLOT.sub(lambda slot: named.get(slot[1], ""), template)
    if name == "d":
        inner = _setting(element, "sepChr", "|").join(parts)
        return _setting(element, "begChr", "(") + inner + _setting(element, "endChr", ")")
    inner = _GAPS.get(name, "").join(parts)
    if name in ("m", "eqArr", "mtable"):
        return rf"\begin{{matrix}} {inner} \end{{matrix}}"
    return {
        "msqrt": rf"\sqrt{{{inner}}}",
        "mfenced": f"({inner})",
        "del": rf"\cancel{{{inner}}}" * bool(inner),
    }.get(name, inner)


def _setting(element: Element, name: str, default: str) -> str:
    setting = element.find(f"{{*}}{local_name(element)}Pr/{{*}}{name}")
    return attribute(setting, "val", default).translate(_ESCAPES)
