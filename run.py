"""Run kgweld from a checkout, setting up `.venv` first if it is missing or out of date.

python3 run.py demo     or any other kgweld command
python3 run.py test     the tests; further arguments go to pytest
python3 run.py lint     ruff, mypy and import-linter
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def python(*arguments: str, cwd: Path | None = ROOT) -> None:
    if status := subprocess.call([PYTHON, *arguments], cwd=cwd):
        sys.exit(status)


def install(extras: str) -> None:
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    stamp = ENVIRONMENT / f"installed{extras}"
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing kgweld into {ENVIRONMENT}", file=sys.stderr)
    if not any(PYTHON.parent.glob("pip*")):
        # The pinned PyTorch and lightsim2grid have no builds for later versions.
        preferred = "python" + (ROOT / ".python-version").read_text().strip()
        maker = shutil.which(preferred) or sys.executable
        subprocess.run([maker, "-m", "venv", ENVIRONMENT], cwd=ROOT, check=True)
    # Only development is pinned. It is gigabytes, which uv unpacks several times faster than pip.
    if extras:
        python("-m", "pip", "install", "--quiet", "-c", "constraints.txt", "uv")
        pinned = ["-c", "constraints.txt", "-e", f".{extras}"]
        python("-m", "uv", "pip", "install", "--quiet", "--python", str(PYTHON), *pinned)
    else:
        python("-m", "pip", "install", "--quiet", "-e", ".")
    stamp.write_bytes(wanted)


def main(arguments: list[str]) -> None:
    command = arguments[0] if arguments else None
    install("[dev]" if command in ("test", "lint") else "")
    if command == "test":
        python("-m", "pytest", *arguments[1:])
    elif command == "lint":
        python("-m", "ruff", "check", ".")
        python("-m", "ruff", "format", "--check", ".")
        python("-m", "mypy")
        python("-c", "from importlinter.cli import lint_imports_command as main; main()")
    else:
        python("-m", "kgweld", *arguments, cwd=None)


if __name__ == "__main__":
    main(sys.argv[1:])
