"""The `whybot` command, run in this process for speed or in its own for fidelity."""

import io
import json
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

from whybot.assistant.cli import run

INSTALLED = Path(sys.executable).with_name("whybot")
NO_PHYSICS = ("--arm", "none", "--memory", "none")


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def turns(self):
        return [json.loads(line) for line in self.out.splitlines()]


def whybot(*arguments):
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        status = run([str(argument) for argument in arguments])
    return Result(status, out.getvalue(), err.getvalue())


def installed_whybot(*arguments, **options):
    done = subprocess.run([INSTALLED, *arguments], capture_output=True, check=False, **options)
    return Result(done.returncode, done.stdout.decode(), done.stderr.decode())
