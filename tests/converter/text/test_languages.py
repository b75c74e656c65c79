import pytest

from pdfmill.converter.text.languages import docling_languages, tesseract_languages


@pytest.mark.parametrize(
    ("spellings", "tesseract", "docling"),
    [
        ("en eng EN en-GB en_US iso:en", "eng", "iso:en"),
        ("de deu ger", "deu", "iso:de"),
        ("ja jpn", "jpn", "iso:ja"),
        ("zh ch zho zh-CN zh-Hans chi_sim", "chi_sim", "iso:zh"),
        ("zh-TW zh-Hant zh-Hant-HK chi_tra", "chi_tra", "iso:zh-tw"),
        ("ru rus", "rus", "iso:ru"),
        ("sr-Latn srp_latn", "srp_latn", "iso:sr-latn"),
    ],
)
def test_every_spelling_of_a_language_reaches_each_ocr_as_its_own(spellings, tesseract, docling):
    for spelling in spellings.split():
        assert tesseract_languages([spelling]) == [tesseract]
        assert docling_languages([spelling]) == [docling]


@pytest.mark.parametrize("name", ["cyrillic", "ch_tra", "frk", "script/Cyrillic", "iso:lao"])
def test_a_name_that_we_do_not_know_goes_to_docling_as_it_is(name):
    assert docling_languages([name]) == [name]


def test_another_script_leads_since_doclings_ocr_takes_only_the_first_language():
    assert docling_languages(["en", "ru", "fr"]) == ["iso:ru", "iso:en", "iso:fr"]
