"""A function that runs in a forked copy of this process, where a crash costs only one call."""

import faulthandler
import os
import signal
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import Connection, Pipe
from time import process_time
from typing import Generic, NoReturn, TypeVar, cast

from theory.kernel import processor_time

Question = TypeVar("Question")
Reply = TypeVar("Reply")

CAN_FORK = hasattr(os, "fork")
# Any other end is someone else's doing, and says nothing about the question.
_OWN_ENDS = ("SIGPROF", "SIGSEGV", "SIGBUS", "SIGABRT", "SIGILL")


@dataclass
class _Copy:
    pid: int
    connection: Connection
    charged: float = 0.0  # of its processor time


class Isolated(Generic[Question, Reply]):
    """One copy serves call after call, until it dies or is discarded."""

    def __init__(self, function: Callable[[Question], Reply]) -> None:
        self._function = function
        self._copy: _Copy | None = None

    def call(self, question: Question, seconds: float) -> Reply | None:
        """None if it crashed, or used its seconds of processor time."""
        copy = self._copy = self._copy or self._forked()
        try:
            copy.connection.send((question, seconds))
            reply, used = copy.connection.recv()
        except (EOFError, OSError):
            status = self._reap(copy)
            if status >= 0 or signal.Signals(-status).name not in _OWN_ENDS:
                raise RuntimeError(f"its solver died with status {status}") from None
            return None
        except BaseException:  # the reply must not be taken for that of the next question
            self.discard()
            raise
        processor_time.charge(used - copy.charged)
        copy.charged = used
        if isinstance(reply, Exception):
            self.discard()
            raise reply
        return cast(Reply, reply)

    def discard(self) -> None:
        if self._copy is not None:
            os.kill(self._copy.pid, signal.SIGKILL)
            self._reap(self._copy)

    def _reap(self, copy: _Copy) -> int:
        self._copy = None
        copy.connection.close()
        _, status, usage = os.wait4(copy.pid, 0)
        processor_time.charge(max(usage.ru_utime + usage.ru_stime - copy.charged, 0))
        return os.waitstatus_to_exitcode(status)

    def _forked(self) -> _Copy:
        ours, theirs = Pipe()
        if (pid := os.fork()) == 0:
            ours.close()
            self._serve(theirs)
        theirs.close()
        return _Copy(pid, ours)

    def _serve(self, connection: Connection) -> NoReturn:
        """Until the other end closes, as it does when that process dies."""
        try:
            import resource  # not on Windows

            faulthandler.disable()
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            while True:
                question, seconds = connection.recv()
                reply: Reply | Exception
                try:
                    with processor_time.dying_after(seconds):
                        reply = self._function(question)
                except Exception as error:
                    reply = error
                connection.send((reply, process_time()))
        finally:
            os._exit(1)
