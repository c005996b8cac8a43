import os
import shutil
from pathlib import Path

import pytest

from pages import ROOT


@pytest.fixture(scope="session")
def build():
    return Path(os.environ.get("PREDJIT_BUILD_DIR", ROOT / "build")).resolve()


@pytest.fixture(autouse=True)
def checkout(build, tmp_path, monkeypatch):
    """Each test runs in a folder that looks like a built checkout, with the command on the path."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "build").symlink_to(build)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(build / "bin"), prepend=os.pathsep)
    monkeypatch.setenv("HOME", str(tmp_path))
