"""Headless Chromium, which must be on the PATH."""

import contextlib
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

SCREENS = {"desktop": {"width": 1280, "height": 800}, "phone": {"width": 360, "height": 700}}

expect.set_options(timeout=60_000)


@pytest.fixture(scope="package")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "Install Chromium: apt-get install chromium"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    """Fails the test on any alert, script error or breach of the page's policy."""
    faults = []
    with contextlib.closing(browser.new_context(viewport=SCREENS["desktop"])) as context:
        page = context.new_page()
        page.set_default_timeout(60_000)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda m: re.search("Policy|Trusted", m.text) and faults.append(m.text))
        yield page
    assert faults == []


@pytest.fixture(params=SCREENS)
def screen(request, page):
    """Runs the test at each width."""
    page.set_viewport_size(SCREENS[request.param])
    return request.param
