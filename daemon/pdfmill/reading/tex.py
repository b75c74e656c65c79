r"""Text set by TeX, as the characters that the page shows.

liteparse rewrites its formulas as LaTeX, so that `γ₁` becomes `$\gamma _{1}$` and a name in
Fraktur a command for each letter. Nobody searches for those, so they are turned back.
"""

import re
import unicodedata

_SIGNS = dict(
    pair.split(":")
    for pair in """
    aleph:ℵ angle:∠ approx:≈ ast:∗ asymp:≍ backslash:∖ bigcap:⋂ bigcup:⋃ bigoplus:⨁ bigotimes:⨂
    bigvee:⋁ bigwedge:⋀ blacksquare:■ bot:⊥ bullet:• cap:∩ cdot:· cdots:⋯ circ:∘ cong:≅ coprod:∐
    cup:∪ dagger:† ddagger:‡ ddots:⋱ diamond:⋄ div:÷ dots:… downarrow:↓ ell:ℓ emptyset:∅ equiv:≡
    exists:∃ forall:∀ ge:≥ geq:≥ geqslant:⩾ gg:≫ gtrsim:≳ hbar:ℏ hookrightarrow:↪ Im:ℑ in:∈ infty:∞
    int:∫ land:∧ langle:⟨ lceil:⌈ ldots:… le:≤ leftarrow:← Leftarrow:⇐ leftrightarrow:↔
    Leftrightarrow:⇔ leq:≤ leqslant:⩽ lesssim:≲ lfloor:⌊ ll:≪ longleftarrow:⟵ Longleftrightarrow:⟺
    longmapsto:⟼ longrightarrow:⟶ Longrightarrow:⟹ lor:∨ mapsto:↦ mid:∣ models:⊨ mp:∓ nabla:∇ ne:≠
    neg:¬ neq:≠ ni:∋ nmid:∤ not:¬ notin:∉ odot:⊙ oint:∮ ominus:⊖ oplus:⊕ otimes:⊗ parallel:∥
    partial:∂ perp:⊥ pm:± prec:≺ preceq:⪯ prime:′ prod:∏ propto:∝ rangle:⟩ rceil:⌉ Re:ℜ rfloor:⌋
    rightarrow:→ Rightarrow:⇒ setminus:∖ sim:∼ simeq:≃ sqcup:⊔ sqrt:√ square:□ star:⋆ subset:⊂
    subseteq:⊆ subsetneq:⊊ succ:≻ succeq:⪰ sum:∑ supset:⊃ supseteq:⊇ surd:√ times:× to:→ top:⊤
    triangle:△ uparrow:↑ varnothing:∅ vdash:⊢ vdots:⋮ vee:∨ wedge:∧ wp:℘
    alpha:α beta:β gamma:γ delta:δ epsilon:ϵ varepsilon:ε zeta:ζ eta:η theta:θ vartheta:ϑ iota:ι
    kappa:κ lambda:λ mu:μ nu:ν xi:ξ pi:π varpi:ϖ rho:ρ varrho:ϱ sigma:σ varsigma:ς tau:τ upsilon:υ
    phi:ϕ varphi:φ chi:χ psi:ψ omega:ω Gamma:Γ Delta:Δ Theta:Θ Lambda:Λ Xi:Ξ Pi:Π Sigma:Σ
    Upsilon:Υ Phi:Φ Psi:Ψ Omega:Ω
    """.split()  # noqa: SIM905
)
_MARKS = {"bar": "\u0304", "dot": "\u0307", "hat": "\u0302", "tilde": "\u0303", "vec": "\u20d7"}
_RAISED = dict(zip("0123456789+-−()ni′∗", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾ⁿⁱ′∗", strict=True))
_LOWERED = dict(zip("0123456789+-−()aeijkmnoprstx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₍₎ₐₑᵢⱼₖₘₙₒₚᵣₛₜₓ", strict=True))
_ACCENTS = dict(zip("´¨ˆ˜ˇ˚", "\u0301\u0308\u0302\u0303\u030c\u030a", strict=True))

_FORMULA = re.compile(r"\$([^$]+)\$")
_COMMAND = re.compile(r"\\([A-Za-z]+) ?")
_GROUP = re.compile(r"(\\[A-Za-z]+|[_^]|)\{([^{}]*)\}")
_FRACTION = re.compile(r"\\frac\{([^{}]*)\}\{([^{}]*)\}")
_RELATION = re.compile(r"\s*(:?[=<>≠≤≥≈≡∼≅∈∉⊂⊆⊃⊇→↦⇒⇔×∩∪])\s*")
_RUN_TOGETHER = re.compile(r"(?<![\\A-Za-z])[A-Za-z]{12}")
_LOOSE_ACCENT = re.compile(f"([{''.join(_ACCENTS)}])([A-Za-z])")


def is_squashed(text: str) -> bool:
    """Whether liteparse took words for a formula, and so left out the spaces between them."""
    return any(_RUN_TOGETHER.search(formula) for formula in _FORMULA.findall(text))


def without_latex(text: str) -> str:
    return _FORMULA.sub(lambda formula: _plain(formula[1]), text)


def with_accents(text: str) -> str:
    """TeX's older fonts draw an accent and then its letter."""
    return _LOOSE_ACCENT.sub(lambda m: unicodedata.normalize("NFC", m[2] + _ACCENTS[m[1]]), text)


def _plain(latex: str) -> str:
    # Braces that are meant to be seen stand aside while the groups are undone, innermost first.
    text = latex.replace(r"\{", "\0").replace(r"\}", "\1").replace(r"\|", "‖")
    text = _COMMAND.sub(lambda m: _SIGNS.get(m[1], m[0]), text)
    changes = text.count("{")
    while changes:
        text = _FRACTION.sub(lambda m: f"{_bracketed(m[1])}/{_bracketed(m[2])}", text)
        text, changes = _GROUP.subn(_ungrouped, text, count=1)
    text = _COMMAND.sub(r" \1 ", text).replace("\0", "{").replace("\1", "}")
    return _RELATION.sub(r" \1 ", text)


def _ungrouped(group: re.Match[str]) -> str:
    command, inner = group.groups()
    if command in ("^", "_"):
        small = _RAISED if command == "^" else _LOWERED
        if all(character in small for character in inner):
            return "".join(map(small.__getitem__, inner))
        return command.strip("_") + _bracketed(inner)
    if command == r"\frac":
        return f"{_bracketed(inner)}/"
    name = command[1:].removeprefix("wide").replace("overline", "bar")
    return inner + _MARKS.get(name, "")


def _bracketed(text: str) -> str:
    return text if text.isalnum() or len(text) == 1 else f"({text})"
