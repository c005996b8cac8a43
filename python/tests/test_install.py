"""pip builds the module anew, which ccache makes quick."""
import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from conftest import HALF, LIBRARY, ROOT

OFFLINE = ["--no-build-isolation", "--no-index", "--no-cache-dir", "--no-deps"]
HAS_JIT = "-DPREDJIT_JIT=OFF" not in os.environ.get("CMAKE_ARGS", "")
USE = f"""
import sys, predjit
selector = predjit.open(sys.argv[1], arch="gfx942", cu_count=304, engine="jit")
found = selector.best_many(**{HALF}, m=4096, n=4096, k=[4096, 8, 7])
print(predjit.__file__, found.tolist(), selector.status()["native"])
"""


def run(*arguments, cwd, **variables):
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHONPATH", "GIT_"))}
    done = subprocess.run(arguments, cwd=cwd, env={**environment, **variables}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install_and_use(source, folder):
    site = folder / "site"
    run(sys.executable, "-m", "pip", "install", *OFFLINE, "--target", site, source, cwd=folder)
    used = run(sys.executable, "-c", USE, shutil.copytree(LIBRARY, folder / "library"), cwd=folder, PYTHONPATH=site)
    assert used == f"{site}/predjit/__init__.py [4, 5, -1] {HAS_JIT}\n"


def test_the_wheel_of_the_checkout(tmp_path):
    def listing():
        return sorted([*ROOT.iterdir(), *ROOT.glob("python/*"), *ROOT.glob("python/predjit/*.so"),
                       *ROOT.glob("build/*.linux-*")])

    before = listing()
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, "--wheel-dir", tmp_path, ".", cwd=ROOT)
    assert listing() == before
    [wheel] = tmp_path.glob("predjit-*.whl")
    assert {"predjit/py.typed", "predjit/_predjit.pyi"} <= set(zipfile.ZipFile(wheel).namelist())
    install_and_use(wheel, tmp_path)


def test_a_git_url(tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("the sources are not a git checkout")
    # A repository of the files as they are now, which need not have been committed.
    repository = tmp_path / "repository"
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, repository / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], ["commit", "--message", "Sources"]):
        run(*git, *step, cwd=repository)
    install_and_use(f"git+{repository.as_uri()}", tmp_path)
