import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
LIBRARY = ROOT / "examples/library"
LOG = ROOT / "examples/problems.log"
BUILD = Path(os.environ.get("PREDJIT_BUILD_DIR", ROOT / "build"))
HALF = dict(
    trans_a="N", trans_b="N", a_type="Half", b_type="Half", c_type="Half", d_type="Half", compute_type="Float",
    high_precision_accumulate=True)


@pytest.fixture
def selector():
    import predjit
    return predjit.open(LIBRARY, arch="gfx942", cu_count=304)


def command(*arguments):
    program = BUILD / "bin/predjit"
    if not program.exists():
        pytest.skip("the predjit command is not built")
    return subprocess.run([program, *map(str, arguments)], capture_output=True, text=True)


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]
