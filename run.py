"""Set up Desktop CIR in .venv, once, and start it. Needs only Python 3.14 and a C++ compiler.

python run.py               opens the window
python run.py ARGUMENT...   is `desktop-cir ARGUMENT...`
python run.py test          runs the tests
python run.py setup         only sets up
"""

import hashlib
import os
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# ONNX Runtime has no build for a later Python yet.
VERSION = (ROOT / ".python-version").read_text().strip()
IS_THAT_VERSION = ("-c", f"import sys; sys.exit(not sys.version.startswith('{VERSION}.'))")


def succeeds(*command: object, quiet: bool = True) -> bool:
    # Standard output is left to the program, which may be asked for JSON.
    output = subprocess.DEVNULL if quiet else sys.stderr
    try:
        return subprocess.run([*map(str, command)], stdout=output, stderr=output).returncode == 0
    except FileNotFoundError:
        return False


def pip_install(*requirements: str) -> bool:
    return succeeds(PYTHON, "-m", "pip", "install", "--quiet", *requirements, quiet=False)


def uv_install(*requirements: str) -> bool:
    uv = (PYTHON, "-m", "uv", "pip", "install", "--python", PYTHON, "--compile-bytecode")
    return pip_install("uv") and succeeds(*uv, "--system-certs", *requirements, quiet=False)


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def make_environment() -> None:
    """With the right Python, whichever one runs this script."""
    known_ways = ([sys.executable], [f"python{VERSION}"], ["py", f"-{VERSION}"])
    python = next((each for each in known_ways if succeeds(*each, *IS_THAT_VERSION)), None)
    if not python:
        sys.exit(f"Desktop CIR needs Python {VERSION}. Install it beside this one, and try again.")
    if not succeeds(*python, "-m", "venv", "--clear", ENVIRONMENT):
        sys.exit(f"Python cannot make environments. Run: sudo apt-get install python{VERSION}-venv")


def install_torch() -> None:
    """The CUDA build where there is an NVIDIA GPU, and the small CPU build elsewhere.

    PyPI's build has gigabytes of CUDA on Linux and none on Windows, so it is the last resort,
    except on macOS, where it is the right one.
    """
    if succeeds(PYTHON, "-c", "import torch") or sys.platform == "darwin":
        return
    has_gpu = bool(shutil.which("nvidia-smi")) and succeeds("nvidia-smi")
    say(f"Installing PyTorch for the {'GPU (several GB)' if has_gpu else 'CPU'}...")
    # uv reads the driver's version, and knows where PyTorch publishes the build that suits it.
    backend = f"--torch-backend={'auto' if has_gpu else 'cpu'}"
    if not uv_install(backend, "torch"):
        say("That build could not be fetched, so the general one is installed.")


def install_project(for_tests: bool) -> None:
    requirements = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    receipt = ENVIRONMENT / ("installed-for-tests" if for_tests else "installed")
    if receipt.exists() and receipt.read_text() == requirements:
        return
    say("Setting up in .venv. This takes a few minutes, once.")
    if not (succeeds(PYTHON, *IS_THAT_VERSION) and succeeds(PYTHON, "-m", "pip", "--version")):
        make_environment()
    install_torch()
    # uv takes a fraction of the time, but would pass over a mirror that is set up for pip.
    has_mirror = b"index" in subprocess.check_output([PYTHON, "-m", "pip", "config", "list"])
    install = pip_install if has_mirror else uv_install
    if not install("--editable", f"{ROOT}[dev]" if for_tests else str(ROOT)):
        sys.exit("Set-up failed; see above. It needs the network and a C++ compiler. Try again.")
    # As pip does for what it copies. Where Python may not cache, every start would be slow.
    succeeds(PYTHON, "-m", "compileall", "-q", ROOT / "desktop_cir", ROOT / "trainer")
    for done in {receipt, ENVIRONMENT / "installed"}:
        done.write_text(requirements)


def install_system_libraries() -> None:
    """Qt needs some on Linux. Install them where that takes no password, else say how."""
    qt = runpy.run_path(str(ROOT / "desktop_cir/ui/system_libraries.py"))
    if sys.platform != "linux" or not (missing := qt["missing_packages"]()):
        return
    command = qt["install_command"](missing)
    as_root = [] if os.geteuid() == 0 else ["sudo", "--non-interactive"]
    if shutil.which("apt-get") and (not as_root or shutil.which("sudo")):
        say(f"Installing what Qt needs: {', '.join(missing)}")
        succeeds(*as_root, "apt-get", "update")
        if succeeds(*as_root, "apt-get", "install", "--yes", *missing):
            return
    say(f"The window needs some system libraries. Install them with:\n  {shlex.join(command)}")


def main(arguments: list[str]) -> int:
    verb = arguments[0] if arguments else ""
    is_first_run = not ENVIRONMENT.exists()
    install_project(for_tests=verb in ("test", "setup"))
    if is_first_run or verb in ("", "test", "setup"):
        install_system_libraries()
    if verb == "setup":
        return 0
    module = (
        ["pytest", "-n2", "--dist=worksteal", *arguments[1:]]
        if verb == "test"
        else ["desktop_cir", *arguments]
    )
    with subprocess.Popen([PYTHON, "-m", *module], cwd=ROOT if verb == "test" else None) as child:
        while True:
            try:
                return child.wait()
            except KeyboardInterrupt:
                continue  # The child got it too, and ends in its own way.


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
