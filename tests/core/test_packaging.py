import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from support.command_line import NO_PHYSICS

ROOT = Path(__file__).parents[2]
SHIPPED = ("asp", "assistant", "hardware", "models", "nlu", "sim", "templates", "world")


@pytest.fixture(scope="module")
def sources():
    files = (path for folder in SHIPPED for path in (ROOT / folder).rglob("*") if path.is_file())
    names = {path.relative_to(ROOT).as_posix() for path in files if path.suffix != ".pyc"}
    return {*names, "__init__.py", "py.typed"}


def test_the_wheel_holds_every_source_file_and_works_alone(sources, tmp_path):
    copy, unpacked = tmp_path / "checkout", tmp_path / "site"
    for name in (*sources, "pyproject.toml", "README.md", "LICENSE"):
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, copy / name)
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, copy]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        names = {name for name in wheel.namelist() if ".dist-info/" not in name}
        wheel.extractall(unpacked)
    assert names == {f"whybot/{name}" for name in sources}

    program = "from whybot.assistant import cli; print(cli.__file__); cli.main()"
    output = subprocess.check_output(
        [sys.executable, "-c", program, "say", *NO_PHYSICS, "pick up the mug"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(unpacked)},
        text=True,
    )
    assert output.startswith(str(unpacked))
    assert "picked up the mug" in output


def test_package_files_run_nothing_on_import(sources):
    assert not [n for n in sources if n.endswith("__init__.py") and (ROOT / n).read_text().strip()]
