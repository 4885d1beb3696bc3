"""What a server's process has used, as Linux counts it."""

import ctypes
import os
import time
from contextlib import suppress
from pathlib import Path


def megabytes(server):
    pages = Path(f"/proc/{server.process.pid}/statm").read_text().split()[1]
    return int(pages) * os.sysconf("SC_PAGE_SIZE") / 10**6


def importer_peak(server):
    """The most that its process for an import has held, in MB, if it has one now."""
    peaks = [0]
    for path in Path("/proc").glob("[0-9]*/status"):
        with suppress(OSError, KeyError):  # It has just ended.
            status = dict(line.split(":", 1) for line in path.read_text().splitlines())
            is_child = int(status["PPid"]) == server.process.pid
            if is_child and b"importer" in path.with_name("cmdline").read_bytes():
                peaks.append(int(status["VmHWM"].split()[0]) * 1024 / 10**6)
    return max(peaks)


def memory(servers):
    return " + ".join(f"{megabytes(server):.0f}" for server in servers) + " MB"


def cpu_ms(servers):
    """Of all their threads, in the kernel too. /proc would count only in steps of 10 ms."""
    total, clock = 0, ctypes.c_int()
    for server in servers:
        if error := ctypes.CDLL(None).clock_getcpuclockid(server.process.pid, ctypes.byref(clock)):
            raise OSError(error, os.strerror(error))
        total += time.clock_gettime(clock.value) * 1000
    return total
