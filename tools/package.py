"""Build the add-ons: dist/shipgen-blender.zip and dist/shipgen-freecad.zip.

python tools/package.py [FOLDER]
"""

import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
_FREECAD = ("package.xml", "LICENSE", "README.md", "shipgen_core", "addon", "freecad_workbench")


def _files(source: Path) -> list[Path]:
    found = sorted(source.rglob("*")) if source.is_dir() else [source]
    return [file for file in found if file.is_file() and "__pycache__" not in file.parts]


def _write(target: Path, members: dict[str, bytes]) -> None:
    draft = target.with_suffix(".part")
    with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    print(f"Wrote {draft.replace(target)}")


def blender() -> dict[str, bytes]:
    """The front end, and the core as a wheel, which Blender installs by itself."""
    source = ROOT / "blender_addon"
    members = {file.relative_to(source).as_posix(): file.read_bytes() for file in _files(source)}
    with tempfile.TemporaryDirectory() as folder:
        pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder]
        subprocess.run([*pip, str(ROOT)], check=True)
        (wheel,) = Path(folder).glob("*.whl")
        members[f"wheels/{wheel.name}"] = wheel.read_bytes()
    manifest = members["blender_manifest.toml"].replace(
        b"VERSION", wheel.name.split("-")[1].encode()
    )
    members["blender_manifest.toml"] = manifest.replace(b"WHEEL", f"./wheels/{wheel.name}".encode())
    return members | {"LICENSE": (ROOT / "LICENSE").read_bytes()}


def freecad() -> dict[str, bytes]:
    """The parts of the repository that a clone in FreeCAD's Mod folder uses."""
    files = [file for name in _FREECAD for file in _files(ROOT / name)]
    return {f"ShipGen/{file.relative_to(ROOT).as_posix()}": file.read_bytes() for file in files}


if __name__ == "__main__":
    out = Path(sys.argv[1]) if sys.argv[1:] else ROOT / "dist"
    out.mkdir(parents=True, exist_ok=True)
    _write(out / "shipgen-blender.zip", blender())
    _write(out / "shipgen-freecad.zip", freecad())
