"""Builds the Python module with CMake, for the interpreter that runs this. CMAKE_ARGS gives CMake further arguments."""

import importlib
import importlib.util
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parent
EXTENSION = "predjit._predjit"


class BuildWithCMake(build_ext):
    def run(self) -> None:
        if shutil.which("cmake") is None:
            sys.exit("predjit needs CMake and a C++ toolchain. On Debian, scripts/install-deps.sh installs them.")
        arguments = [f"-DPython3_EXECUTABLE={sys.executable}", "-DPREDJIT_PYTHON=REQUIRED"]
        arguments += [f"-DPREDJIT_{part}=OFF" for part in ("TOOLS", "TESTS", "EXAMPLES", "INSTALL")]
        if importlib.util.find_spec("pybind11") is not None:
            arguments.append(f"-DPREDJIT_PYBIND11_INCLUDE_DIR={importlib.import_module('pybind11').get_include()}")
        if shutil.which("ninja") is not None and "CMAKE_GENERATOR" not in os.environ:
            arguments.append("-GNinja")
        arguments += shlex.split(os.environ.get("CMAKE_ARGS", ""))
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(len(os.sched_getaffinity(0)))
        package = str(Path(self.get_ext_fullpath(EXTENSION)).resolve().parent)

        for step in (["-S", str(ROOT), "-B", scratch, *arguments],
                     ["--build", scratch, "--target", "predjit_python", "--parallel", jobs],
                     ["--install", scratch, "--component", "python", "--prefix", package]):
            subprocess.run(["cmake", *step], check=True)


def version() -> str:
    return str(re.findall(r"project\(predjit VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0])


# setuptools would write into build/, which is the ordinary build's. A folder beside it has the same relative paths to
# the sources, so ccache serves both.
with tempfile.TemporaryDirectory(prefix="build-pip-", dir=ROOT) as scratch:
    base = os.path.relpath(scratch)
    setup(
        version=version(),
        ext_modules=[Extension(EXTENSION, sources=[])],
        cmdclass={"build_ext": BuildWithCMake},
        options={"build": {"build_base": os.path.join(base, "setuptools")}, "egg_info": {"egg_base": base}},
    )
