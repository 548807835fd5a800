"""Chromium, on a service of the test's own."""

import importlib.util
import shutil
from contextlib import contextmanager

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
MISSING = None if CHROMIUM and importlib.util.find_spec("playwright") else "Chromium or playwright is not installed"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}

_QUIETLY = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
_PATIENCE = 120_000


@contextmanager
def chromium():
    """For one test file: meanwhile no other event loop can run in this thread."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=_PATIENCE)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIETLY) as browser,
    ):
        yield browser


@contextmanager
def tab_at(browser, link, **device):
    """It fails if a script does, if the policy has to block anything, or if anything is asked of another address."""
    faults, origin = [], link.partition("/#")[0]

    def note_request(request):
        if not request.url.removeprefix("blob:").startswith(f"{origin}/"):
            faults.append(request.url)

    with browser.new_context(timezone_id="UTC", locale="en-GB", reduced_motion="reduce", **device) as context:
        context.set_default_timeout(_PATIENCE)
        tab = context.new_page()
        tab.on("pageerror", faults.append)
        tab.on("console", lambda said: "Failed to load" in said.text or faults.append(said.text))
        tab.on("request", note_request)
        tab.goto(link)
        yield tab
    assert faults == []


def go(tab, address):
    tab.get_by_role("navigation").wait_for()
    tab.evaluate("address => { location.hash = address }", f"#/{address}")
    tab.locator(f'.view[data-key="#/{address}"] h1').wait_for()
    tab.locator(".loading").first.wait_for(state="detached")


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()
