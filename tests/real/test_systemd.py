"""The installed service, on one fresh machine that the tests use in turn."""

import io
import json
import re

import pypdfium2
import pytest

from tests.real.machine import Machine
from tests.support.pdfs import make_pdf, page_text
from tests.support.redis_server import RedisServer
from tests.support.waiting import wait_for

CONFIG = "/etc/pdfmill/pdfmill.toml"
DROP_INS = "/etc/systemd/system/pdfmill.service.d"
INSTALL = "make -C /src install-service"


def scan_of(pdf):
    with pypdfium2.PdfDocument(pdf) as document:
        first, *rest = (page.render(scale=3, grayscale=True).to_pil() for page in document)
    first.save(scan := io.BytesIO(), "PDF", resolution=216, save_all=True, append_images=rest)
    return scan.getvalue()


class Box(Machine):
    def smb(self, user, share, command):
        return self.attempt(f"smbclient //127.0.0.1/{share} -U {user}%secret -c '{command}'")

    def drop(self, name, content):
        self.write("/var/tmp/upload", content)
        done = self.smb("dora", "pdf-input", f"put /var/tmp/upload {name}")
        assert not done.returncode, done.stdout

    def await_file(self, path):
        wait_for(self.path(path).exists, path, 240)

    def converts(self, stem):
        self.drop(f"{stem}.pdf", make_pdf(label=stem))
        self.await_file(f"/srv/pdfmill/completed/{stem}.pdf")
        return page_text(1, stem) in self.path(f"/srv/pdfmill/outputs/{stem}.json").read_text()

    def unit(self, name):
        return self.run(f"systemctl show pdfmill --value --property {name}")

    def await_line(self, pattern):
        wait_for(lambda: re.search(pattern, self.unit("StatusText")), f"the line {pattern}", 120)

    def await_successor(self, pid):
        def replaced():
            return self.unit("MainPID") not in ("0", pid) and self.unit("SubState") == "running"

        wait_for(replaced, "a new daemon", 240)

    def status(self):
        return json.loads(self.run("pdfmill status --json"))


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    with Box(tmp_path_factory.mktemp("box")) as box:
        assert not box.succeeds("python3 -c 'import ensurepip'")
        box.run(f"umask 077; {INSTALL}")
        box.run("echo 'include = /etc/pdfmill/smb.conf' >>/etc/samba/smb.conf")
        box.run("systemctl restart smbd")
        for user, group in (("dora", "pdfmill-drop"), ("rita", "pdfmill-read")):
            box.run(
                f"useradd -G {group} {user}; printf 'secret\\nsecret\\n' | smbpasswd -sa {user}"
            )
        yield box


@pytest.fixture
def box(installed):
    """With the config as installed, whatever the test before did to it."""
    config = installed.path(CONFIG).read_text()
    yield installed
    if installed.path(CONFIG).read_text() != config or installed.path(DROP_INS).exists():
        installed.write(CONFIG, config)
        installed.run(f"rm -rf {DROP_INS}; truncate -s0 /etc/pdfmill/credentials/*")
        installed.run("systemctl daemon-reload; systemctl restart pdfmill")


def test_a_pdf_and_a_scan_dropped_over_samba_reach_the_readers_and_no_dropper(box):
    box.drop("digital.pdf", make_pdf(3))
    assert not box.smb("dora", "pdf-input", "mkdir scans").returncode
    box.drop("scans/scan.pdf", scan_of(make_pdf(label="scanned")))

    for stem, text in (("digital", page_text(3)), ("scans/scan", page_text(1, "scanned"))):
        pdf, result = f"/srv/pdfmill/completed/{stem}.pdf", f"/srv/pdfmill/outputs/{stem}.json"
        box.await_file(pdf)
        assert text in box.run(f"sudo -u rita jq -r .markdown {result}")
        assert box.run(f"sudo -u rita head -c4 {pdf}") == "%PDF"
        for share, name in (("pdf-outputs", f"{stem}.json"), ("pdf-completed", f"{stem}.pdf")):
            assert not box.smb("rita", share, f"get {name} /dev/null").returncode
            assert "ACCESS_DENIED" in box.smb("dora", share, f"get {name} /dev/null").stdout
        assert not any(box.succeeds(f"sudo -u dora cat {file}") for file in (pdf, result))
    assert box.run("jq '.page_map[0].ocr' /srv/pdfmill/outputs/scans/scan.json") == "true"


def test_a_local_dropper_is_waited_for_and_needs_no_particular_umask(box):
    box.write("/var/tmp/local.pdf", make_pdf(label="local"))
    write = "mkdir local; exec >local/a.pdf; cat /var/tmp/local.pdf; sleep infinity"
    box.run(f"systemd-run -u writer --uid dora -p UMask=077 sh -c 'cd /srv/pdfmill/input; {write}'")

    wait_for(lambda: "a.pdf: a program has it open" in box.run("pdfmill status"), "the reason")
    box.run("systemctl stop writer")
    box.await_file("/srv/pdfmill/completed/local/a.pdf")


def test_a_failure_shows_in_the_line_the_journal_and_the_share_and_can_be_retried(box):
    box.drop("bad.pdf", b"This is no PDF.\n%%EOF\n")

    box.await_line("idle · 1 failed")
    assert "idle · 1 failed" in box.run("systemctl status pdfmill")
    assert "not a PDF" in box.smb("dora", "pdf-failed", "get bad.pdf.txt -").stdout
    ours = "journalctl -u pdfmill -t pdfmill -o cat"
    assert {"RUN_START", "DOC_QUEUED"} < set(box.run(f"{ours} | jq -r .event").split())
    assert box.run(f"{ours} -p warning | jq -r .event") == "DOC_FAILED"
    everything = box.run("journalctl -u pdfmill -o cat | jq -rR 'fromjson? | .event'")
    assert "DOC_FAILED" in everything

    assert box.run("pdfmill retry bad.pdf") == "Queued bad.pdf"
    wait_for(lambda: box.run(f"{ours} -p err").count("DOC_FAILED") == 2, "the second failure")


def test_work_goes_on_after_a_child_and_then_the_daemon_are_killed(box):
    pid = box.unit("MainPID")
    box.drop("long.pdf", scan_of(make_pdf(12, "long")))
    box.await_line(r"converting long\.pdf \d+/12 pages")

    box.run(f"kill -9 $(ps -o pid= --ppid {pid})")
    warnings = "journalctl -t pdfmill -o cat -p warning"
    wait_for(lambda: "CHILD_KILLED" in box.run(warnings), "the child's death")
    assert (box.unit("MainPID"), box.unit("OOMPolicy")) == (pid, "continue")
    box.run(f"kill -9 {pid}")

    box.await_successor(pid)
    box.await_file("/srv/pdfmill/completed/long.pdf")
    assert page_text(12, "long") in box.path("/srv/pdfmill/outputs/long.json").read_text()


def test_the_watchdog_replaces_a_frozen_daemon(box):
    pid = box.unit("MainPID")
    box.run(f"kill -STOP {pid}")

    assert box.status()["daemon"]["state"] == "unresponsive"
    box.await_successor(pid)
    assert "Watchdog timeout" in box.run("journalctl -u pdfmill -o cat")
    assert box.converts("thawed")


def test_the_sandbox_scores_well_and_the_doctor_finds_no_fault(box):
    report = box.run("systemd-analyze security pdfmill")
    print(report.splitlines()[-1])

    assert float(re.search(r"exposure level for pdfmill.service: ([\d.]+)", report)[1]) <= 2.5
    findings = box.run("cd /root; pdfmill doctor")
    assert re.search(r"ok +sandbox.*ok +daemon.*ok +OCR", findings, re.DOTALL)
    assert "with sudo" in box.attempt("sudo -u dora pdfmill status").stderr


def test_a_wrong_config_stops_the_service_for_good(box):
    box.run(f"echo 'setle = 1' >>{CONFIG}")

    assert not box.succeeds("systemctl restart pdfmill")
    assert (box.unit("SubState"), box.unit("ExecMainStatus")) == ("failed", "2")
    assert "Did you mean settle?" in box.run("journalctl -t pdfmill -o cat -n1 | jq .reason")


def test_another_folder_takes_the_one_step_that_the_doctor_names(box):
    box.run("install -d -o pdfmill -g pdfmill-drop -m 2770 '/home/new scans'")
    box.run(f"sed -i 's|^input = .*|input = \"/home/new scans\"|' {CONFIG}")

    step = re.search(r"add (BindPaths=.*) under", box.attempt("pdfmill doctor").stdout)[1]
    box.write(f"{DROP_INS}/override.conf", f"[Service]\n{step}\n")
    box.run("systemctl daemon-reload; pdfmill doctor; systemctl restart pdfmill")

    box.write("/home/new scans/elsewhere.pdf", make_pdf(label="elsewhere"))
    box.await_file("/srv/pdfmill/completed/elsewhere.pdf")


def test_the_doctor_judges_permissions_as_the_services_user(box):
    box.run("cd /srv/pdfmill; chmod 550 outputs; mkdir -m 700 input/closed")

    findings = box.attempt("pdfmill doctor").stdout

    box.run("cd /srv/pdfmill; chmod 770 outputs; rmdir input/closed")
    assert re.search(r"fault +output .*Permission denied.\n +Let the user pdfmill", findings)
    assert "cannot be taken from /srv/pdfmill/input/closed" in findings


def test_the_service_starts_only_once_its_folders_are_mounted(box):
    box.write("/etc/fstab", "tmpfs /srv/pdfmill/failed tmpfs noauto 0 0\n")

    box.run("systemctl stop pdfmill; systemctl daemon-reload; systemctl start pdfmill")

    assert box.succeeds("mountpoint /srv/pdfmill/failed")
    box.write("/etc/fstab", "")
    box.run("systemctl stop srv-pdfmill-failed.mount; systemctl daemon-reload")
    box.run("systemctl restart pdfmill")


def test_a_secret_reaches_the_service_and_the_doctor_as_a_credential(box):
    box.run(f"echo 'listen = \"0.0.0.0:8080\"' >>{CONFIG}")
    assert not box.succeeds("pdfmill doctor")
    assert not box.succeeds("systemctl restart pdfmill")

    box.run("echo a-long-enough-secret-key >/etc/pdfmill/credentials/http_key")

    box.run("pdfmill doctor; systemctl restart pdfmill")
    assert not box.succeeds("sudo -u pdfmill cat /etc/pdfmill/credentials/http_key")


def test_another_user_reads_no_private_result_on_disk_or_over_http(box):
    box.run(f"echo 'listen = \"127.0.0.1:8080\"' >>{CONFIG}")
    box.run("useradd otto; groupadd it; usermod -aG it pdfmill; systemctl restart pdfmill")
    box.run("useradd -G it,pdfmill-read hanna")
    for stem in ("shared", "own", "salary"):
        box.write(f"/var/tmp/{stem}.pdf", make_pdf(label=stem))
    box.run(
        """cd /srv/pdfmill/input
        install -o dora -g pdfmill-drop -m 660 /var/tmp/shared.pdf .
        install -o pdfmill -m 600 /var/tmp/own.pdf .
        install -d -o dora -g it -m 2770 it; install -o dora -g it -m 664 /var/tmp/salary.pdf it"""
    )

    def ask(user, path, body=None):
        request = f"urllib.request.Request('http://127.0.0.1:8080{path}', {body})"
        script = f"import urllib.request; print(urllib.request.urlopen({request}).read())"
        done = box.attempt(f'sudo -u {user} python3 -c "{script}"')
        assert not done.returncode or "HTTP Error" in done.stderr, done.stderr
        return done.stdout or int(re.search(r"HTTP Error (\d+)", done.stderr)[1])

    readers = {"shared": {"rita", "hanna"}, "own": set(), "it/salary": {"hanna"}}
    for stem, allowed in readers.items():
        box.await_file(f"/srv/pdfmill/completed/{stem}.pdf")
        [document] = json.loads(box.run(f"pdfmill status {stem}.pdf --json"))
        path = f"/v1/documents/{document['id']}"
        assert ask("root", f"{path}/result?wait=60") != 403
        for user in ("otto", "dora", "rita", "hanna"):
            files = f"outputs/{stem}.json", f"completed/{stem}.pdf"
            reads = [box.succeeds(f"sudo -u {user} cat /srv/pdfmill/{f} >/dev/null") for f in files]
            reads += [ask(user, f"{path}/{part}") != 403 for part in ("result", "source")]
            reads += [
                f"{stem}." in str(ask(user, each)) for each in ("/v1/documents", "/v1/changes")
            ]
            assert reads == [user in allowed] * 6, (stem, user)
    box.run("cd /srv/pdfmill/input; chown pdfmill it; chmod 700 it; cp /var/tmp/own.pdf it")
    box.await_file("/srv/pdfmill/completed/it/own.pdf")
    assert not box.succeeds("sudo -u hanna ls /srv/pdfmill/outputs/it")
    uploads = {user: ask(user, "/v1/documents", b"") for user in ("otto", "rita", "dora")}
    assert uploads == {"otto": 403, "rita": 403, "dora": 415}  # Only hers is read, as no form.


def test_an_installed_worker_reads_a_scan_for_the_service(box):
    assert "credentials/workers" in box.attempt("make -C /src install-worker").stderr
    with RedisServer(prefix=box.on_its_network()) as redis:
        box.write("/etc/pdfmill/credentials/workers", redis.url())
        box.run("make -C /src install-worker")
        box.drop("remote.pdf", scan_of(make_pdf(label="remote")))
        box.await_file("/srv/pdfmill/completed/remote.pdf")
        journal = box.run("journalctl -t pdfmill-worker -o cat")
        box.run("systemctl disable --now pdfmill-worker; rm /etc/systemd/system/pdfmill-worker.*")
        box.run("truncate -s0 /etc/pdfmill/credentials/workers; systemctl restart pdfmill")
    assert page_text(1, "remote") in box.path("/srv/pdfmill/outputs/remote.json").read_text()
    events = [json.loads(line)["event"] for line in journal.splitlines()]
    assert events == ["WORKER_START", "JOB_DONE", "JOB_DONE"]


def test_a_hostile_parser_reads_no_credential_and_opens_no_docker_socket(box):
    plugins = "/src/tests/support/plugins"
    listen = (
        "import socket, time; s = socket.socket(1); s.bind('/run/test-docker.sock'); s.listen()"
    )
    box.write("/var/tmp/listen.py", f"{listen}; time.sleep(600)")
    box.run("systemd-run -u test-docker -p UMask=0 python3 /var/tmp/listen.py")
    key = "/run/credentials/pdfmill.service/api_key"
    refused = [f"read {key}", f"cat {key}", "unix /run/test-docker.sock", "tcp 8080"]
    refused += ["read /proc/DAEMON/environ", "read /var/lib/pdfmill/queue.db", "signal DAEMON"]
    box.write("/etc/pdfmill/deeds", "\n".join([*refused, "write /var/cache/pdfmill/model"]))
    box.run("echo secret >/etc/pdfmill/credentials/api_key")
    box.run(f'printf \'engine = "hostile"\\nlisten = "127.0.0.1:8080"\\n\' >>{CONFIG}')
    variables = f"PYTHONPATH={plugins} HOSTILE_DEEDS=/etc/pdfmill/deeds"
    box.write(f"{DROP_INS}/override.conf", f"[Service]\nEnvironment={variables}\n")
    box.run("systemctl daemon-reload; systemctl restart pdfmill")
    # The daemon's own user can do these, so only the child's confinement stands in the way.
    connect = "import socket; socket.socket(1).connect('/run/test-docker.sock')"
    wait_for(lambda: box.succeeds(f'sudo -u pdfmill python3 -c "{connect}"'), "the socket")
    assert box.run(f"nsenter -m -t {box.unit('MainPID')} sudo -u pdfmill cat {key}") == "secret"

    box.drop("hostile.pdf", make_pdf(1, "hostile"))

    box.await_file("/srv/pdfmill/completed/hostile.pdf")
    said = box.run("jq -r .markdown /srv/pdfmill/outputs/hostile.json").replace("\\", "")
    assert [deed for deed in refused if f"{deed}: refused" not in said] == []
    assert "write /var/cache/pdfmill/model: done" in said
    assert "CHILDREN_UNCONFINED" not in box.run("journalctl -t pdfmill -o cat")
    box.run("systemctl stop test-docker")


def test_an_upgrade_keeps_config_and_data_and_an_outage_is_no_hang(box):
    assert box.converts("kept")
    done, old = box.status()["done"], box.run("readlink /opt/pdfmill/current")
    box.run(f"echo 'settle = 1' >>{CONFIG}; groupadd docker")
    box.write(f"{DROP_INS}/override.conf", "[Service]\nWatchdogSec=8\n")

    said = box.run(f"{INSTALL} DOCLING_URL=http://localhost:5001")

    assert "amounts to root" in said
    assert box.unit("SupplementaryGroups") == "docker"
    assert box.run(f"grep -E '^(url|settle)' {CONFIG}").splitlines() == [
        'url = "http://localhost:5001"',
        "settle = 1",
    ]
    assert not box.path(old).exists()
    assert box.status()["done"] == done
    pid = box.unit("MainPID")
    box.await_line(r"paused for .*localhost:5001")
    wait_for(lambda: box.status()["daemon"]["uptime_secs"] > 20, "two watchdog periods")
    assert box.unit("MainPID") == pid

    box.run(f"sed -i '/^url/d' {CONFIG}; {INSTALL}")
    assert box.unit("SupplementaryGroups") == ""


def test_an_upgrade_that_fails_leaves_the_service_running(box):
    before = box.unit("MainPID"), box.run("ls /opt/pdfmill")
    box.write("/etc/pdfmill/requirements.txt", "/no/such/plugin\n")

    assert not box.succeeds(INSTALL)

    box.run("rm /etc/pdfmill/requirements.txt")
    assert (box.unit("MainPID"), box.run("ls /opt/pdfmill")) == before


def test_uninstalling_keeps_the_data_and_installing_again_takes_it_up(box):
    assert box.converts("last")
    listing = "find /srv/pdfmill /etc/pdfmill -type f -exec sha256sum {} + | sort"
    files = box.run(listing)

    box.run("make -C /src uninstall-service")

    assert box.unit("LoadState") == "not-found"
    assert not box.succeeds("ps -u pdfmill || command -v pdfmill || test -e /opt/pdfmill")
    assert box.run(listing) == files
    box.run(INSTALL)
    assert json.loads(box.run("pdfmill status last.pdf --json"))[0]["state"] == "done"


def test_the_walk_through_for_an_office_keeps_each_department_to_itself(box):
    def http(key, path):
        asked = f"-H 'X-Api-Key: {key}' http://127.0.0.1:8080{path}"
        return box.run(f"curl -sS -o /var/tmp/answer -w '%{{http_code}}' {asked}")

    def key(name):
        return box.run(f"cat /etc/pdfmill/keys/{name}")

    def commands(guide):
        page = box.path(f"/src/docs/guides/{guide}.md").read_text()
        page = page.replace("sudo smbpasswd -a", r"printf 'secret\nsecret\n' | sudo smbpasswd -sa")
        return re.findall(r"```sh\n(.*?)```", page, re.S)

    *set_up, change_key = commands("departments")
    back_up, _upgrade, restore = commands("backup")
    for step in set_up:
        box.run(step)
    people = {"hr": "hana", "accounts": "arno", "sales": "sam", "scans": "scanner"}
    for team, user in people.items():
        box.write("/var/tmp/upload", make_pdf(label=team))
        assert not box.smb(user, f"{team}-input", "put /var/tmp/upload a.pdf").returncode
    assert http(key("hr"), "/v1/documents?wait=60 -F file=@/var/tmp/upload") == "200"
    for team in people:
        box.await_file(f"/srv/pdfmill/completed/{team}/a.pdf")
    assert 'ocr_lang = ["de"]' in box.run("pdfmill status accounts/a.pdf")

    old = key("chatbot")
    box.run(change_key)
    assert [http(each, "/v1/status") for each in (old, key("chatbot"))] == ["401", "200"]
    box.run(back_up)
    box.run("rm -r /srv/pdfmill/{outputs,completed}/hr")
    box.run(restore)

    files = {"outputs": "a.json", "completed": "a.pdf"}
    for team in people:
        for user in people.values():
            for folder, name in files.items():
                by_smb = not box.smb(user, f"{team}-{folder}", f"get {name} /dev/null").returncode
                on_disk = box.succeeds(
                    f"sudo -u {user} head -c4 /srv/pdfmill/{folder}/{team}/{name}"
                )
                assert by_smb == on_disk == (user == people[team]), (user, team, folder)
        [arrival] = json.loads(box.run(f"pdfmill status --json {team}/a.pdf"))
        for name, own in {"hr": "hr", "accounts": "accounts", "chatbot": "sales"}.items():
            for part in ("result", "source"):
                status = http(key(name), f"/v1/documents/{arrival['id']}/{part}")
                assert status == ("200" if team == own else "404"), (name, team)
    assert not box.smb("hana", "hr-outputs", "get upload.json /dev/null").returncode

    box.run(f"echo 'ocr = ' >>{CONFIG}")
    assert not box.succeeds("systemctl reload pdfmill")
    box.run(f"kill -HUP {box.unit('MainPID')}")
    wait_for(lambda: "RELOAD_FAILED" in box.run("cat /var/log/pdfmill/extract.log"), "the refusal")
    assert http(key("hr"), "/v1/status") == "200"
