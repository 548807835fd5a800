from contextlib import ExitStack

import pytest

import whose

import browsing
from support import unless_missing
from web import TOKEN

pytest_pycollect_makemodule = unless_missing(browsing.MISSING)


@pytest.fixture(scope="module")
def browser():
    with browsing.chromium() as launched:
        yield launched


@pytest.fixture
def service(kb):
    with whose.Service(kb, token=TOKEN) as running:
        yield running


@pytest.fixture
def visit(browser, service):
    """Opens the page, signed in unless it is given another link. Visiting again is like taking up another device."""
    with ExitStack() as opened:

        def open_at(link=None, **device):
            opened.close()
            return opened.enter_context(browsing.tab_at(browser, link or service.sign_in_link(), **device))

        yield open_at
