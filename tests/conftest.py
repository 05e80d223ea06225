import os

import pytest


def pytest_runtest_setup(item):
    if item.get_closest_marker("posix") and os.name != "posix":
        pytest.skip("needs a POSIX system")


def pytest_collection_modifyitems(items):
    """The tests that compile everything anew come first, or one worker would finish long after."""
    items.sort(key=lambda item: not item.get_closest_marker("compiles"))
