"""Every sentence in sentences/*.txt has the meaning written above it."""

from pathlib import Path

import pytest
from support.sentences import read_groups

GROUPS = {
    f"{path.stem}:{group.line}": group
    for path in sorted(Path(__file__).with_name("sentences").glob("*.txt"))
    for group in read_groups(path)
}


@pytest.mark.parametrize("group", GROUPS.values(), ids=GROUPS)
def test_sentences_mean_what_is_written_above_them(listener, group):
    assert group.sentences
    assert listener.misread(group) == {}, group.meaning
