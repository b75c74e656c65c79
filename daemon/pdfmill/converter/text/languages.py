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


def check_rapidocr(codes: Iterable[str]) -> None:
    for code in codes:
        for name in set(tesseract_languages([code])) - set(_RAPIDOCR.values()):
            if name not in _NAMES.values():
                raise ConfigError(
                    f"--ocr-lang: RapidOCR knows no language {code!r}. Use a code such as en or "
                    "eng, or --ocr-engine tesseract for any language that it has data for."
                )
            raise ConfigError(
                f"--ocr-lang: RapidOCR cannot read {code!r}, only Chinese, Japanese and most of "
                f"Latin script. {_install(name)}, and set --ocr-engine tesseract."
            )


def check_tesseract(codes: Iterable[str]) -> str:
    """Tesseract's version, if it is there and has these languages."""
    try:
        version, listed = (
            subprocess.run(
                ["tesseract", flag], capture_output=True, text=True, check=True, timeout=30
            ).stdout.splitlines()
            for flag in ("--version", "--list-langs")
        )
    except (OSError, subprocess.SubprocessError) as error:
        raise ConfigError(
            f"--ocr-engine: Tesseract cannot be run ({error}). "
            "Install it (apt install tesseract-ocr), or set --ocr-engine rapidocr."
        ) from error
    for name in tesseract_languages(codes):
        if name not in listed[1:]:
            raise ConfigError(
                f"--ocr-lang: Tesseract has no data for {name!r}, only for "
                f"{', '.join(listed[1:]) or 'no language'}. {_install(name)}."
            )
    return "".join(version[:1])


def _install(name: str) -> str:
    return f"Install Tesseract's data (apt install tesseract-ocr-{name.replace('_', '-')})"
