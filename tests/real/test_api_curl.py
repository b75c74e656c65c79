"""The real daemon and the built-in engine, used with curl. Needs curl and jq."""

import json
import re
import signal
import subprocess
from pathlib import Path

from tests.support.pdfs import make_pdf, page_text
from tests.support.site import Site
from tests.support.waiting import free_port, wait_for

MANUAL = Path(__file__).parents[2] / "docs/web.md"


def start(box, address, *flags):
    earlier = len(box.events().named("LISTENING"))
    daemon = box.start("--listen", address, *flags)
    box.wait_for("LISTENING", earlier + 1)
    return daemon


def test_the_examples_of_the_manual_upload_poll_read_a_page_and_hit_the_cache(box):
    address = f"127.0.0.1:{free_port()}"
    start(box, address)
    (box.root / "report.pdf").write_bytes(make_pdf(1, "report"))
    (box.root / "manual.pdf").write_bytes(make_pdf(25, "manual"))
    examples = re.findall(r"```sh\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    printed = [
        subprocess.check_output(
            ["bash", "-eo", "pipefail", "-c", example.replace("127.0.0.1:8080", address)], text=True
        ).strip()
        for example in examples
    ]
    assert printed == [page_text(1, "report"), page_text(3, "manual"), "true", "0"]
    assert box.files("outputs") == ["manual.json", "report.json"]


def test_curl_is_refused_before_it_sends_a_file_that_is_too_large(box):
    address = f"127.0.0.1:{free_port()}"
    start(box, address, "--max-size", "1MB")
    (box.root / "big.pdf").write_bytes(bytes(2**23))
    report = ["-o", "/dev/null", "-w", "%{http_code} %{size_upload}", "--expect100-timeout", "60"]
    command = ["curl", "-s", *report, "-F", "file=@big.pdf", f"http://{address}/v1/documents"]
    assert subprocess.check_output(command, text=True) == "413 0"


def test_of_fifty_uploads_around_a_kill_each_that_was_accepted_completes(box):
    address = f"127.0.0.1:{free_port()}"
    daemon = start(box, address)

    def upload(number):
        # Five names for fifty contents, at speeds that leave some half sent at the kill.
        content = make_pdf(2, f"n{number}") + b"\n" * 400_000
        (box.root / f"{number}.pdf").write_bytes(content)
        form = f"file=@{number}.pdf;filename=scan{number % 5}.pdf"
        speed = ["--limit-rate", "10k" if number % 5 == 4 else f"{100 + 40 * number}k"]
        command = ["curl", "-s", "--fail", *speed, "-F", form, f"http://{address}/v1/documents"]
        return subprocess.Popen(command, stdout=subprocess.PIPE)

    clients = [upload(number) for number in range(50)]
    wait_for(lambda: sum(client.poll() == 0 for client in clients) >= 25, "half to be accepted")
    daemon.send_signal(signal.SIGKILL)
    daemon.wait()
    answers = [client.communicate()[0] for client in clients]
    accepted = {n: json.loads(answers[n])["id"] for n in range(50) if clients[n].returncode == 0}
    unfinished = len(accepted) - len(box.events().named("DOC_DONE"))
    print(f"{len(accepted)} accepted, of which {unfinished} were unfinished at the kill")
    assert 25 <= len(accepted) < 50

    start(box, address)
    site = Site(f"http://{address}")
    for number, document in accepted.items():
        result = site.get(f"/v1/documents/{document}/result", wait=80).json()
        assert page_text(2, f"n{number}") in result["markdown"]
        archived = box.completed / result["completed_file"]
        assert archived.read_bytes() == (box.root / f"{number}.pdf").read_bytes()
    wait_for(lambda: not box.files("input"), "no draft or half a file to be left")
    assert not box.events().named("DOC_FAILED")
