"""Chromium, on a service of the test's own."""

import importlib.util
import shutil
from contextlib import contextmanager

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
MISSING = None if CHROMIUM and importlib.util.find_spec("playwright") else "Chromium or playwright is not installed"
PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 720}

_QUIETLY = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
_CHEAPLY = ["--disable-gpu", "--disable-software-rasterizer"]
_PATIENCE = 120_000


@contextmanager
def chromium():
    """Gives a tab, for a whole test file, as each new one is dear. Meanwhile no other event loop can run here."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=_PATIENCE)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIETLY + _CHEAPLY) as browser,
    ):
        tab = browser.new_page(timezone_id="UTC", locale="en-GB", reduced_motion="reduce")
        tab.set_default_timeout(_PATIENCE)
        yield tab


@contextmanager
def tab_at(tab, link, size=DESKTOP, color_scheme="light"):
    """It fails if a script does, if the policy has to block anything, or if anything is asked of another address."""
    faults, origin = [], link.partition("/#")[0]
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda said: "Failed to load" in said.text or faults.append(said.text),
        "request": lambda sent: sent.url.removeprefix("blob:").startswith(f"{origin}/") or faults.append(sent.url),
    }
    tab.set_viewport_size(size)
    tab.emulate_media(color_scheme=color_scheme)
    for each in listeners.items():
        tab.on(*each)
    try:
        tab.goto(link)
        yield tab
    finally:
        for each in listeners.items():
            tab.remove_listener(*each)
        # A later service may get the same port.
        tab.evaluate("() => { try { localStorage.clear() } catch {} }")
        tab.goto("about:blank")
    assert faults == []


def go(tab, address):
    tab.get_by_role("navigation").wait_for()
    tab.evaluate("address => { location.hash = address }", f"#/{address}")
    tab.locator(f'.view[data-key="#/{address}"] h1').wait_for()
    tab.locator(".loading").first.wait_for(state="detached")


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()
