"""`limited.py full|unprivileged ARGUMENTS` runs Python with no room to write, or bound by file modes even as root."""

import ctypes
import os
import resource
import sys

PR_CAPBSET_DROP, CAP_DAC_OVERRIDE = 24, 1

if __name__ == "__main__":
    if sys.argv[1] == "full":
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, resource.getrlimit(resource.RLIMIT_FSIZE)[1]))
    elif os.geteuid() == 0 and ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE, 0, 0, 0):
        sys.exit("root's right to ignore file modes cannot be given up here")
    os.execv(sys.executable, [sys.executable, *sys.argv[2:]])
