"""Run ShipGen from a clone, installing it into `.venv` the first time.

python tools/run.py generate    any `shipgen` command
python tools/run.py test        the tests; further arguments go to pytest
python tools/run.py lint        ruff and mypy
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
EXTRAS = {"test": "[dev]", "lint": "[dev]", "train": "[train]", "improve": "[train]"}
LINTERS = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"])


def install(extra: str) -> None:
    """Install what is needed, unless that was done for this pyproject.toml."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + extra.encode())
    stamp = VENV / f"installed-{wanted.hexdigest()[:16]}"
    if stamp.exists():
        return
    print(f"Installing ShipGen{extra} into {VENV}", file=sys.stderr)
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--editable", f".{extra}"]
    if subprocess.call(pip, cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed; pip's message above says why.")
    stamp.touch()


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("ShipGen needs Python 3.11 or later.")
    command = arguments[0] if arguments else ""
    install("[train]" if arguments[:2] == ["cloud", "train"] else EXTRAS.get(command, ""))
    python = [str(PYTHON), "-m"]
    if command == "lint":
        return max(abs(subprocess.call([*python, *tool], cwd=ROOT)) for tool in LINTERS)
    if command == "test":
        return subprocess.call([*python, "pytest", *arguments[1:]], cwd=ROOT)
    return subprocess.call([*python, "shipgen_core", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
