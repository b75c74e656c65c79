"""Which languages each OCR can read, and what it calls them."""

import subprocess
from collections.abc import Iterable

from pdfmill.errors import ConfigError


def _table(entries: str) -> dict[str, str]:
    """From entries written as `key:value`, with spaces between."""
    return dict(entry.split(":") for entry in entries.split())


_RAPIDOCR = _table(
    """af:afr az:aze bs:bos ca:cat cs:ces cy:cym da:dan de:deu en:eng es:spa et:est eu:eus
    fi:fin fr:fra ga:gle gl:glg hr:hrv hu:hun id:ind is:isl it:ita ja:jpn ku:kmr la:lat lb:ltz
    lt:lit lv:lav mi:mri ms:msa mt:mlt nb:nor nl:nld no:nor oc:oci pl:pol pt:por qu:que ro:ron
    sk:slk sl:slv sq:sqi sr_latn:srp_latn sv:swe sw:swa tl:fil tr:tur uz:uzb zh:chi_sim
    zh_tw:chi_tra"""
)
"""What its one model reads, by ISO 639-1 code and Tesseract's name."""
_OTHER_SCRIPTS = _table(
    """am:amh ar:ara be:bel bg:bul bn:ben el:ell fa:fas gu:guj he:heb hi:hin hy:hye ka:kat
    kk:kaz km:khm kn:kan ko:kor mk:mkd ml:mal mr:mar ne:nep pa:pan ru:rus sr:srp ta:tam te:tel
    th:tha uk:ukr ur:urd vi:vie"""
)
_BY_SCRIPT = _table(
    """Cyrillic:rus,ukr,bul,srp,bel,mkd,kaz,kir,mon,tgk,tat,uzb_cyrl,aze_cyrl Greek:ell,grc
    Arabic:ara,fas,urd,pus,snd,uig Hebrew:heb,yid Hangul:kor Vietnamese:vie Thai:tha
    Devanagari:hin,mar,nep,san Bengali:ben,asm Gujarati:guj Gurmukhi:pan Kannada:kan Malayalam:mal
    Oriya:ori Sinhala:sin Tamil:tam Telugu:tel Armenian:hye Georgian:kat Ethiopic:amh,tir Khmer:khm
    Lao:lao Myanmar:mya Tibetan:bod,dzo Syriac:syr Thaana:div Cherokee:chr
    Canadian_Aboriginal:iku"""
)
SCRIPTS = {
    name: script
    for script, names in _BY_SCRIPT.items()
    for name in (*names.split(","), script, f"script/{script}")
}
"""Tesseract's models for the scripts that RapidOCR lacks, with the commonest of each first."""
_ALIASES = _table(
    "ch:chi_sim zho:chi_sim zh_hant:chi_tra zh_hk:chi_tra ger:deu fre:fra dut:nld nob:nor"
)
_NAMES = _RAPIDOCR | _OTHER_SCRIPTS | _ALIASES
_TAGS = {name: code.replace("_", "-") for code, name in (_RAPIDOCR | _OTHER_SCRIPTS).items()}


def tesseract_languages(codes: Iterable[str]) -> list[str]:
    """`en`, `en-GB` and `eng` are all `eng`. Any other name is taken to be Tesseract's own."""
    names = map(_name, filter(None, "+".join(codes).split("+")))
    return list(dict.fromkeys(names)) or ["eng"]


def docling_languages(codes: Iterable[str], prefix: str = "iso:") -> list[str]:
    """As BCP 47 tags, which docling takes behind a prefix. Any other name is its OCR's own.

    Its RapidOCR reads only the first. The models for other scripts know English too, so they lead.
    """
    by_name = {_name(code): code for code in codes}
    return [
        prefix + _TAGS.get(name, name) if name in _TAGS or len(name) == 2 else by_name[name]
        for name in sorted(by_name, key=rapidocr_reads)
    ]


def rapidocr_reads(code: str) -> bool:
    """Whether RapidOCR's default model does."""
    return _name(code) in _RAPIDOCR.values()


def _name(code: str) -> str:
    key = code.lower().removeprefix("iso:").replace("-", "_")
    parts = key.split("_") if key[2:3] == "_" and not key.startswith("ch_") else [key]
    # The longest start that we know: zh-Hant-TW is not zh. EasyOCR's ch_tra is not ch at all.
    starts = ("_".join(parts[:count]) for count in range(len(parts), 0, -1))
    unknown = key if len(key) <= 3 or key in _TAGS else code
    return next((_NAMES[start] for start in starts if start in _NAMES), unknown)


def other_scripts(codes: Iterable[str]) -> list[str]:
    """List the installed languages that Tesseract is to read where RapidOCR cannot.

    Those that `codes` name must be there, and no other language of their script is used.
    """
    named = [name for name in tesseract_languages(codes) if name not in _RAPIDOCR.values()]
    installed = _ask_tesseract("--list-langs")[1:]
    for name in named:
        if name not in SCRIPTS:
            raise ConfigError(
                f"--ocr-lang: RapidOCR knows no language {name!r}. Use a code such as en or "
                "eng, or --ocr-engine tesseract for any language that it has data for."
            )
        if name not in installed:
            raise ConfigError(
                f"--ocr-lang: RapidOCR cannot read {name!r}, only Chinese, Japanese and most of "
                f"Latin script. Install Tesseract's data for it: {how_to_install(name)}."
            )
    settled = {SCRIPTS[name] for name in named}
    return named + [name for name in SCRIPTS if name in installed and SCRIPTS[name] not in settled]


def check_tesseract(codes: Iterable[str]) -> str:
    """Tesseract's version, if it is there and has these languages."""
    if not (version := _ask_tesseract("--version")):
        raise ConfigError(
            "--ocr-engine: Tesseract cannot be run. "
            "Install it (apt install tesseract-ocr), or set --ocr-engine rapidocr."
        )
    installed = _ask_tesseract("--list-langs")[1:]
    for name in tesseract_languages(codes):
        if name not in installed:
            raise ConfigError(
                f"--ocr-lang: Tesseract has no data for {name!r}, only for "
                f"{', '.join(installed) or 'no language'}. Install it: {how_to_install(name)}."
            )
    return version[0]


def how_to_install(name: str) -> str:
    """Return the command for a language, or for the commonest language of a script."""
    language = _BY_SCRIPT.get(name.removeprefix("script/"), name).partition(",")[0]
    return f"apt install tesseract-ocr tesseract-ocr-{language.replace('_', '-')}"


def _ask_tesseract(flag: str) -> list[str]:
    """Return the lines of its answer, or none if it cannot be run."""
    try:
        return subprocess.run(
            ["tesseract", flag], capture_output=True, text=True, check=True, timeout=30
        ).stdout.splitlines()
    except (OSError, subprocess.SubprocessError):
        return []
