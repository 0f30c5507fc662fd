"""The bundle's main script, which stands in for Python when the program starts a child."""

import multiprocessing
import os
import sys

# The loader has read this by now, and file managers and viewers need the system's libraries.
if sys.platform == "linux":
    os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG", "")
    if not os.environ["LD_LIBRARY_PATH"]:
        del os.environ["LD_LIBRARY_PATH"]
os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # So that our own children set it again.

multiprocessing.freeze_support()  # Libraries start its helper process.
if sys.argv[1:-1] in (["-P", "-c"], ["-I", "-S", "-c"]):
    exec(sys.argv[-1], {"__name__": "__main__"})
else:
    from desktop_cir.__main__ import main

    main()
