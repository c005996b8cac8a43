import ast
import inspect
import io
import shutil
from pathlib import Path

import pytest
from conftest import HALF, LIBRARY, LOG, command, json_lines

import predjit


@pytest.fixture
def changed(tmp_path):
    folder = shutil.copytree(LIBRARY, tmp_path / "library")
    child = folder / "TensileLibrary_HH_NN_gfx942.yaml"
    child.write_text(child.read_text().replace("index: -1, value: 8}", "index: -1, value: 4}"))
    return folder


def test_a_workload_gives_the_commands_answers(selector):
    wanted = json_lines(command("select", LIBRARY, LOG, "--device", "mi300x", "--format", "jsonl").stdout)
    for entries in predjit.read_workload(LOG, selector), predjit.read_workload(io.StringIO(LOG.read_text())):
        assert [entry["line"] for entry in entries] == [1, 2, 3, 4]
        found = [[each.index for each in selector.top(entry["count"], **entry["problem"])] for entry in entries]
        assert found == [line["solutions"] for line in wanted]


def test_keywords_win_over_a_workload():
    first = predjit.read_workload(LOG, LIBRARY, cu_count=80, workspace="1MiB", fields={"deterministic_mode": True})[0]
    assert first["hardware"] == {"arch": "gfx942", "cu_count": 80}
    assert (first["problem"]["workspace_size"], first["problem"]["deterministic_mode"]) == (2**20, True)


def test_bad_lines(tmp_path, caplog):
    path = tmp_path / "app.log"
    path.write_text(LOG.read_text().replace("-m 3000", "-m many"))
    with pytest.raises(predjit.Error) as raised:
        predjit.read_workload(path)
    assert raised.value.line == 2
    assert len(predjit.read_workload(path, skip_bad_lines=True)) == 3 and str(raised.value) in caplog.text
    with pytest.raises(predjit.Error, match="found no GEMM"):
        predjit.read_workload(io.BytesIO(b"hello\n"))


def test_check_is_the_commands(changed):
    (changed / "TensileLibrary_HH_Bias_TN_gfx942.yaml").unlink()
    findings = predjit.check(changed)
    assert "error" in [finding["severity"] for finding in findings]
    assert findings == json_lines(command("check", changed, "--format", "jsonl").stdout)


def test_diff_is_the_commands(changed, selector):
    found = predjit.diff(LIBRARY, changed, LOG, device="mi300x")
    assert [(each["line"], each["change"], each["new"]["index"]) for each in found] == [(4, "gained", 5)]
    assert found == json_lines(command("diff", LIBRARY, changed, LOG, "--device", "mi300x", "--format", "jsonl").stdout)
    assert found == predjit.diff(selector, predjit.open(changed, device="mi300x"), LOG)
    assert predjit.diff(LIBRARY, LIBRARY) == []
    assert {each["change"] for each in predjit.diff(selector, selector, new_arch="gfx90a")} == {"lost"}
    assert [(each["change"], each["new"]) for each in predjit.diff_solutions(LIBRARY, changed)] == [("changed", [5])]


def test_a_bundle_knows_its_device(tmp_path):
    assert predjit.compile_bundle(LIBRARY, tmp_path / "bundle", device="mi300x")["solutions"] == 6
    assert predjit.open(tmp_path / "bundle").best(**HALF, m=8, n=8, k=8).index == 5


def test_the_stubs_name_everything_and_all_has_a_docstring():
    def public(names):
        return {name for name in names if not name.startswith("_")}

    stubs = ast.parse(Path(predjit.__file__).with_name("_predjit.pyi").read_text())
    declared = {node.name: node for node in stubs.body if hasattr(node, "name")}
    assert public(declared) == public(vars(predjit._predjit)) == public(vars(predjit)) - {"Error"}
    for name in public(declared):
        thing = getattr(predjit, name)
        assert thing.__doc__
        if inspect.isclass(thing):
            assert public(each.name for each in declared[name].body) == public(vars(thing))
            assert all(getattr(thing, member).__doc__ for member in public(vars(thing)))
