import pytest
from support.captures import save_capture, shoot, small_stack


@pytest.fixture(scope="session")
def shot():
    return shoot(small_stack())


@pytest.fixture
def capture(shot, tmp_path):
    return save_capture(shot.frame, tmp_path / "desk")
