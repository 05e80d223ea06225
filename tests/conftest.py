import os
import shutil

import pytest


@pytest.fixture(scope="module")
def browser():
    """CI sets SIMKIT_NEEDS_BROWSER, so that these tests can't be skipped there unnoticed."""
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        give_up = pytest.fail if os.environ.get("SIMKIT_NEEDS_BROWSER") else pytest.skip
        give_up("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


def pytest_runtest_setup(item):
    if item.get_closest_marker("posix") and os.name != "posix":
        pytest.skip("needs a POSIX system")


def pytest_collection_modifyitems(items):
    """The tests that compile everything anew come first, or one worker would finish long after."""
    items.sort(key=lambda item: not item.get_closest_marker("compiles"))
