"""Collects `.dialogue` scripts as tests. pytest loads this in every project, so it stays light."""

from collections.abc import Iterator
from pathlib import Path

import pytest

from .paths import is_script


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> "ScriptFile | None":
    return ScriptFile.from_parent(parent, path=file_path) if is_script(file_path) else None


class ScriptFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield ScriptItem.from_parent(self, name=self.path.stem)


class ScriptItem(pytest.Item):
    def runtest(self) -> None:
        from .report import describe_failures
        from .runner import run_script

        result = run_script(self.path)
        if result.exit_status:
            pytest.fail(str(result.error or describe_failures(result)), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.path.name
