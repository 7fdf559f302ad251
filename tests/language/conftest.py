import pytest
from support.sentences import Listener


@pytest.fixture(scope="session")
def listener():
    listener = Listener()
    with listener.dialogue:
        yield listener
