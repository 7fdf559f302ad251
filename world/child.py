"""An object that lives in a child process, for work that holds the GIL or must be killable.

The child is a plain subprocess, so it can start from any thread and under a running UI. Its
standard streams lead nowhere, and it ends when its parent does.
"""

import contextlib
import os
import pkgutil
import queue
import socket
import subprocess
import sys
import threading
from multiprocessing.connection import Connection
from typing import Any

from .errors import DeviceError, WhybotError


class ChildLost(DeviceError):
    """The child died, was killed or did not answer in time."""


class Child:
    """Runs `factory(*arguments)`, named as "module:callable", and calls its methods.

    Starting does not wait, so children load side by side. If the object has a method
    `parent_gone`, that runs before the child ends.
    """

    def __init__(self, label: str, factory: str, *arguments: Any) -> None:
        self._label = label
        ours, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                # -P keeps the user's working folder from shadowing libraries.
                [sys.executable, "-P", "-m", __name__, str(theirs.fileno())],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,  # Ctrl-C is the parent's to handle
            )
        self._connection = Connection(ours.detach())
        self._calling = threading.Lock()
        self._sending = threading.Lock()
        self._send((factory, arguments))

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def call(self, method: str, *arguments: Any, timeout: float | None = None) -> Any:
        """Wait for the method's result. Past `timeout` seconds the child is killed."""
        with self._calling:
            try:
                self._send((method, arguments, False))
                if not self._connection.poll(timeout):
                    self.kill()
                    raise ChildLost(f"{self._label} did not answer in time")
                result, error = self._connection.recv()
            except (EOFError, OSError) as lost:
                raise ChildLost(f"{self._label} has stopped") from lost
        if error is not None:
            raise error
        return result

    def signal(self, method: str, *arguments: Any) -> None:
        """Run a method at once on the child's listening thread, even during a call."""
        with contextlib.suppress(OSError):
            self._send((method, arguments, True))

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        """Let the child tidy up and end."""
        with contextlib.suppress(OSError):
            self._send(None)
        try:
            self._process.wait(timeout=3)
        except subprocess.TimeoutExpired:
            self.kill()
        self._connection.close()

    def _send(self, message: object) -> None:
        with self._sending:
            self._connection.send(message)


def _serve(connection: Connection) -> None:
    calls: queue.SimpleQueue[tuple[str, tuple[Any, ...]]] = queue.SimpleQueue()
    served: list[Any] = []

    def listen() -> None:
        try:
            while (message := connection.recv()) is not None:
                method, arguments, urgent = message
                if not urgent:
                    calls.put((method, arguments))
                elif served:
                    getattr(served[0], method)(*arguments)
        finally:
            try:
                if served and hasattr(served[0], "parent_gone"):
                    served[0].parent_gone()
            finally:
                os._exit(0)

    factory, factory_arguments = connection.recv()
    threading.Thread(target=listen, daemon=True).start()
    failure: WhybotError | None = None
    try:
        served.append(pkgutil.resolve_name(factory)(*factory_arguments))
    except Exception as error:
        failure = _portable(error)
    while True:
        method, arguments = calls.get()
        try:
            reply = (None, failure) if failure else (getattr(served[0], method)(*arguments), None)
        except Exception as error:
            reply = (None, _portable(error))
        connection.send(reply)


def _portable(error: Exception) -> WhybotError:
    """Libraries' exceptions may not survive the pipe, and the parent may not have them loaded."""
    if isinstance(error, WhybotError):
        return error
    return DeviceError(f"{type(error).__name__}: {error}")


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])))
