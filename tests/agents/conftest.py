import pytest


@pytest.fixture(autouse=True)
def _in_real_time(real_settling):
    """An agent's edit comes seconds after the person's change, and so is no race with it."""
