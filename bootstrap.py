"""Set nspdsl up in .venv, then run a command there. Needs only Python 3.11 or later, with pip.

python bootstrap.py verify --premise "..." --hypothesis "..."    any nspdsl command
python bootstrap.py test                                         the tests; more arguments go to pytest
"""

import argparse
import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PROJECT = ".[neural,documents,dev]"
INSTALLED = ENVIRONMENT / "nspdsl-installed"


def install(torch: str | None) -> None:
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    project = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    done = INSTALLED.read_text().split() if INSTALLED.exists() else []
    if project in done and (torch is None or torch in done):
        return
    print(f"Installing nspdsl and its libraries in {ENVIRONMENT}", file=sys.stderr)
    command = [PYTHON, "-m", "pip", "install", "--disable-pip-version-check", "--editable", PROJECT]
    # Standard output is kept for the command's result.
    if subprocess.call([*command, *([f"torch=={torch}"] if torch else [])], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed: see pip's message above.")
    INSTALLED.write_text(f"{project} {torch or ''}")


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--torch", metavar="VERSION", help="install this version of torch, not the newest")
    parser.add_argument("command", nargs=argparse.REMAINDER, help="test, or an nspdsl command")
    arguments = parser.parse_args()
    install(arguments.torch)
    if arguments.command[:1] == ["test"]:
        return subprocess.call([PYTHON, "-m", "pytest", *arguments.command[1:]], cwd=ROOT)
    return subprocess.call([PYTHON, "-m", "nspdsl", *(arguments.command or ["--help"])])


if __name__ == "__main__":
    sys.exit(main())
