"""Reports, open in a real Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from hardwon.report.page import write_report

BROWSERS = ("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not program:
        (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser, project, tmp_path):
    """Makes the project's report and opens it, offline. No page may log an error, open a dialog or load anything."""
    faults, contexts = [], []
    file = tmp_path / "report.html"

    def open_report(place="", **options):
        if not contexts:
            write_report(project.workspace, str(file))
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", faults.append)  # where the page's policy has to block something, it says so here
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url.startswith(file.as_uri()) or faults.append(request.url))
        page.goto(f"{file.as_uri()}#{place}")
        return page

    yield open_report
    for context in contexts:
        context.close()
    assert faults == []
