"""A script that runs a command, and writes its exit status, CPU seconds and peak memory to a file descriptor.

A new process inherits the peak memory of the one that started it. So the command has to be started by a process as
small as this one, and not by one that has loaded gridbreach and solved large maps.
"""

import os
import signal
import sys

if __name__ == "__main__" and sys.platform != "win32":
    descriptor, command = int(sys.argv[1]), sys.argv[2:]
    os.set_inheritable(descriptor, False)
    child = os.posix_spawn(command[0], command, os.environ, setsigdef=(signal.SIGPIPE, signal.SIGXFSZ))
    _, status, usage = os.wait4(child, 0)
    memory = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    os.write(descriptor, f"{os.waitstatus_to_exitcode(status)} {usage.ru_utime + usage.ru_stime} {memory}".encode())
