from pathlib import Path

import pytest

from pdfmill.errors import ConfigError
from pdfmill.settings import load
from pdfmill.settings.load import load_settings, settings_of
from tests.support.command import pdfmill


def write(name, text, encoding="utf-8"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text.encode(encoding))


def refusal(*flags):
    done = pdfmill("export", "all.zip", *flags)
    assert (done.returncode, done.stdout) == (2, "")
    return done.stderr


def test_a_flag_beats_a_variable_which_beats_dotenv_which_beats_the_file(monkeypatch):
    assert load_settings({}).retries == 2
    write("pdfmill.toml", "retries = 3\nsettle = 9")
    assert load_settings({}).retries == 3
    write(".env", "PDFMILL_RETRIES=4")
    assert load_settings({}).retries == 4
    monkeypatch.setenv("PDFMILL_RETRIES", "5")
    assert load_settings({}).retries == 5
    settings = load_settings({"retries": "6"})
    assert (settings.retries, settings.settle) == (6, 9)
    assert settings_of({}).retries == 2


def test_a_path_in_a_config_file_starts_from_that_file(monkeypatch):
    write("etc/mine.toml", "input = 'in'")
    assert load_settings({}, Path("etc/mine.toml")).input == Path("etc/in")
    monkeypatch.setenv("PDFMILL_CONFIG", "etc/mine.toml")
    assert load_settings({}).input == Path("etc/in")


def test_the_installed_config_is_used_only_where_no_daemon_has_run(monkeypatch):
    write("etc/pdfmill.toml", "retries = 7")
    monkeypatch.setattr(load, "SYSTEM_CONFIG", Path("etc/pdfmill.toml"))
    assert (load_settings({}).retries, load_settings({}, find_service=True).retries) == (2, 7)
    Path(".pdfmill").mkdir()
    assert load_settings({}, find_service=True).retries == 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pdfmill.toml", "# Mine\r\nInput\xa0= 'entrée'\r\nallow-partial = true\r\n"),
        (".env", '# PDFMILL_X\r\n pdfmill_input = "entrée" \r\nexport PDFMILL_ALLOW_PARTIAL=TRUE'),
    ],
)
def test_files_read_the_same_as_windows_editors_save_them(name, text, encoding):
    write(name, text, encoding)
    settings = load_settings({})
    assert (settings.input, settings.allow_partial) == (Path("entrée"), True)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("pdfmill.toml", "retrys = 1", "retrys in pdfmill.toml. Did you mean retries?"),
        ("pdfmill.toml", "retries = -1", "Wrong value -1 for retries in pdfmill.toml"),
        ("pdfmill.toml", "accept = 'docx'", "should be 'pdf', 'images', 'office' or 'mail'"),
        ("pdfmill.toml", "accept = []", "name at least one"),
        ("pdfmill.toml", "max_size = '1,5GB'", "write it as 500MB or 1.5GiB"),
        ("pdfmill.toml", "max_pages = 20.000", "write a whole number"),
        ("pdfmill.toml", "chunk_pages = true", "write a whole number"),
        (".env", "PDFMILL_MAX_INFLIGHT=1.000", "write a whole number"),
        ("pdfmill.toml", "settle = 1,5", "pdfmill.toml is not valid TOML"),
        ("pdfmill.toml", "max-pages = 1\nmax_pages = 2", "sets max_pages twice"),
        ("pdfmill.toml", 'input = "D:\\temp"', "use single quotes"),
        (".env", "PDFMILL_RETRYS=1", "Unknown setting PDFMILL_RETRYS in .env"),
        (".env", "PDFMILL_SETTLE=1,5", "Wrong value '1,5' for PDFMILL_SETTLE in .env"),
        (".env", "A=1\n\nset PDFMILL_OCR=off", ".env, line 3: write it as"),
        (".env", "$env:PDFMILL_OCR='off'", ".env, line 1: write it as"),
        (".env", "PDFMILL_OCR: off", ".env, line 1: write it as"),
        (".env", "PDFMILL_INPUT=“in”", "curly quotes"),
    ],
)
def test_a_fault_in_a_file_exits_2_and_is_named(name, text, message):
    write(name, text)
    assert message in refusal()


def test_a_wrong_flag_variable_or_config_path_exits_2_and_is_named(monkeypatch):
    assert "Wrong value 'maybe' for --ocr" in refusal("--ocr=maybe")
    assert "Cannot read gone.toml" in refusal("--config=gone.toml")
    monkeypatch.setenv("PDFMILL_MAX_INFLITE", "2")
    assert "PDFMILL_MAX_INFLITE. Did you mean max_inflight?" in refusal()


def test_what_belongs_to_other_programs_is_left_alone(monkeypatch):
    monkeypatch.setenv("PDFMILL_SERVICE_PORT", "8080")
    write(".env", "not a setting\nOTHER=$PDFMILL_INPUT\nMY_PDFMILL_TAG=1\nBARE # PDFMILL_OCR")
    assert load_settings({}) == settings_of({})


@pytest.mark.parametrize(
    "line",
    [
        "headers = 's3cret'",
        "api_key = ['s3cret']",
        "api_key = s3cret",
        "api_kee = 's3cret'",
        "url = 'http://me:s3cret@localhost'",
        "on_done = 'notify --token \"s3cret'",
        "on_failed = 'https:///s3cret'",
        "docling_option = 's3cret'",
    ],
)
def test_a_complaint_never_shows_a_secret(line):
    write("pdfmill.toml", line)
    assert "s3cret" not in refusal()


def test_a_secret_may_come_from_a_file_or_a_credential_but_never_from_a_flag(monkeypatch):
    write("credentials/api_key", "first\n")
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", "credentials")
    assert load_settings({}).api_key.get_secret_value() == "first"
    write("key.txt", "second\r\n", "utf-16")
    monkeypatch.setenv("PDFMILL_API_KEY_FILE", "key.txt")
    assert load_settings({}).api_key.get_secret_value() == "second"
    assert "second" not in repr(load_settings({}))
    assert "No such option" in refusal("--api-key=third")


def test_the_services_secrets_come_only_with_the_services_config(monkeypatch):
    write("etc/pdfmill.toml", "")
    write("etc/credentials/api_key", "s3cret\n")
    write("etc/credentials/http_key", "")
    monkeypatch.setattr(load, "SYSTEM_CONFIG", Path("etc/pdfmill.toml"))
    settings = load_settings({}, find_service=True)
    assert (settings.api_key.get_secret_value(), settings.http_key) == ("s3cret", None)
    assert load_settings({}).api_key is None


def test_a_python_call_names_the_keyword():
    with pytest.raises(ConfigError, match=r"Unknown setting engin\. Did you mean engine"):
        settings_of({"engin": "builtin"})
