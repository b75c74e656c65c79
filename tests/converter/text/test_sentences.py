import pytest

from pdfmill.converter.text.sentences import ends_sentence


@pytest.mark.parametrize(
    "text", ["It rained.", 'He said "no!"', "So (we hear).¹²", "下雨了。", "Done. 12"]
)
def test_a_stop_ends_a_sentence_before_any_quotes_and_marks(text):
    assert ends_sentence(text)


@pytest.mark.parametrize("text", ["It rained, and", "a rise of 2.5", "as follows:", ""])
def test_other_text_does_not(text):
    assert not ends_sentence(text)
