"""The analyst's page, in headless Chromium."""

import shutil

import docx
import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
MARKUP = "</script><img src=x onerror=\"document.title='ran'\">"

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs chromium on the PATH")


@pytest.fixture
def page(server):
    with sync_playwright() as playwright:
        page, asked = playwright.chromium.launch(executable_path=CHROMIUM).new_page(), []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(server.address)
        yield page
        assert all(address.startswith(server.address) for address in asked)


def test_an_analyst_uploads_asks_and_checks(page, tmp_path):
    document = docx.Document()
    document.add_paragraph(f"Sam had 98 pennies and spent 93. {MARKUP}")
    document.save(tmp_path / "sam.docx")
    page.get_by_label("Source file").set_input_files(tmp_path / "sam.docx")
    expect(page.locator("#source")).to_have_value(f"Sam had 98 pennies and spent 93. {MARKUP}\n")
    page.get_by_label("A question").fill(f"How many are left? {MARKUP}")
    page.get_by_role("button", name="Ask").click()
    expect(page.locator("#report h2")).to_have_text("5")
    page.get_by_label("A text").fill("Sam has 6 pennies left.")
    page.get_by_role("button", name="Check").click()
    expect(page.locator("#report .figure")).to_contain_text("The source gives 5")
    expect(page.locator("#report")).to_contain_text(MARKUP)
    assert (page.title(), page.locator("img").count()) == ("nspdsl", 0)


def test_a_refusal_is_shown_as_text(page):
    page.get_by_label("Source file").set_input_files({"name": "<b>.pdf", "mimeType": "", "buffer": b"%PDF-"})
    expect(page.get_by_role("status")).to_contain_text("can't read <b>.pdf")
