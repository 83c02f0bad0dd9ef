"""The wheel, unpacked away from the checkout and run with the dependencies at hand."""

import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
PACKAGES = {"grammar_learner": "grammar_learner", "patience_app": "patience_app", "assets": "patience_assets"}


def test_the_wheel_has_every_file_and_plays_away_from_the_checkout(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for folder in PACKAGES:
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    wanted = {
        Path(package, path.relative_to(source / folder)).as_posix()
        for folder, package in PACKAGES.items()
        for path in (source / folder).rglob("*")
        if path.is_file()
    }
    for file in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, source)
    build = "from setuptools.build_meta import build_wheel; build_wheel('..')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == wanted
        archive.extractall(site)
    shutil.rmtree(source)

    # -S keeps Python from following the link to the checkout that a development install leaves.
    path = os.pathsep.join([str(site), sysconfig.get_path("purelib")])
    demo = subprocess.run(
        [sys.executable, "-S", "-m", "patience_app.cli", "demo", "--speed", "100"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": path, "SDL_VIDEODRIVER": "dummy"},
        capture_output=True,
        text=True,
    )
    assert (demo.returncode, demo.stderr) == (0, "")
    assert "Played with no help" in demo.stdout
