import pytest

from tests.library.cards.samples import Library


@pytest.fixture
def library(home):
    return Library(home)
