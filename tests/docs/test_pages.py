"""The examples and links of the manual. pages.py has the rules."""
import doctest
import re
import subprocess
import sys
from urllib.parse import unquote, urlsplit

import pytest

from pages import BLOCKS, MAIN, PAGES, ROOT, blocks, tokens

COMMAND = re.compile(r"^\$ ((?:.*(?:\\|\|| do)\n(?: .*\n)+|.*\n))((?:(?!\$ ).*\n)*)", re.M)
CANNOT_RUN = re.compile(r"/opt/rocm|\./app\b|(^|[\s(])(scripts/|\.ci/|bench/|python/bench/|build[\w/-]*/bin/\w+_\w+"
                        r"|(cmake|ctest|cpack|ninja|pip|apt-get|pkg-config|perf|gdb)\s)")


def each(*languages):
    return pytest.mark.parametrize("block", blocks(*languages), ids=str)


def each_page_with(language):
    return pytest.mark.parametrize("page", sorted({block.page for block in blocks(language)}), ids=lambda p: p.name)


def run(*command, input=""):
    return subprocess.run(command, input=input, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                          timeout=300)


def shows(shown, printed):
    pattern = "".join(r"(.*\n)*?" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + "\n"
                      for line in shown.splitlines())
    return re.fullmatch(pattern, printed) is not None


def test_only_dots_excuse_a_difference():
    assert shows("a\n...\nd ... f\n", "a\nb\nc\nd e f\n") and shows("...\n", "")
    for printed in ("a\n", "a\nb\nc\n", "b\na\n", "a\nbb\n", "x\na\nb\n"):
        assert not shows("a\nb\n", printed)
    assert not shows("a ... b\n", "a \n b\n") and not shows("", "note\n")


def test_every_block_is_of_a_kind_that_is_tested():
    known = {"console", "c", "cpp", "pycon", "python", "pir", "cmake", "sh", "text"}
    assert [str(block) for block in BLOCKS if block.language not in known] == []
    assert [str(block) for block in blocks("text") if "──" not in block.text] == []
    # Otherwise it would be compiled, and never run.
    assert [str(block) for block in blocks("c", "cpp") if " main(" in block.text and not MAIN.search(block.text)] == []


@each_page_with("console")
def test_commands_print_what_is_shown(page):
    for block in blocks("console"):
        if block.page != page:
            continue
        assert block.text.startswith("$ "), block
        for command, shown in COMMAND.findall(block.text):
            done = run("bash", "-o", "pipefail", "-c", command)
            assert shows(shown, done.stdout), f"{block}: {command}printed:\n{done.stdout}"
            finds = re.search(r"predjit (check|diff|remap)", command)
            assert done.returncode in ((0, 1) if finds else (2,) if "error[" in shown else (0,)), f"{block}: {command}"


@each_page_with("pycon")
def test_python_sessions_print_what_is_shown(page, build, monkeypatch):
    if not list(build.glob("python/predjit/_predjit*.so")):
        pytest.skip("this build has no Python module")
    monkeypatch.syspath_prepend(build / "python")
    session = "\n".join(block.text for block in blocks("pycon") if block.page == page)
    results = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(session, {}, page.name, None, 0))
    assert results.attempted > 0 and results.failed == 0


def test_python_programs_run(build):
    for block in blocks("python"):
        done = run("env", f"PYTHONPATH={build / 'python'}", sys.executable, "-", input=block.text)
        assert done.returncode == 0, f"{block}: {done.stdout}"


@each("pir")
def test_text_ir_parses(block):
    done = run("predjit", "dump", "-", "--stage", "parsed", input=block.text)
    assert done.returncode == 0, done.stdout


@each("cmake")
def test_cmake_is_that_of_the_tested_project(block):
    tested = [line.strip() for line in (ROOT / "tests/package/consumer/CMakeLists.txt").read_text().splitlines()]
    assert [line for line in block.text.splitlines() if line not in tested] == []


@each("sh")
def test_a_script_is_one_that_cannot_run_here_and_names_real_files(block):
    assert run("bash", "-n", input=block.text).stdout == ""
    for line in block.text.replace("\\\n", "").splitlines():
        assert not line or line.startswith("#") or CANNOT_RUN.search(line), "make this a console block"
    for path in re.findall(r"(?<![\w/])(?:scripts|bench|python|examples|tests|\.ci)/[\w./-]+", block.text):
        assert (ROOT / path).exists()


def test_code_that_needs_rocm_is_rare_and_uses_real_names():
    foreign = [block for block in blocks("c", "cpp") if block.needs_rocm]
    assert {block.page.name for block in foreign} == {"integration.md"} and len(foreign) <= 3
    declared = set(re.findall(r"\w+", "".join(path.read_text() for path in ROOT.glob("include/predjit/*"))))
    for block in foreign:
        assert set(re.findall(r"\w+", " ".join(re.findall(r"predjit::([\w:]+)", block.text)))) <= declared, block
        for header in re.findall(r"#include <(predjit/.*)>", block.text):
            assert (ROOT / "include" / header).exists()


def anchors(page):
    """As GitHub makes them."""
    parts = tokens(page)
    return {re.sub(r"[^\w\- ]", "", title.content.lower()).replace(" ", "-")
            for opening, title in zip(parts, parts[1:]) if opening.type == "heading_open"}


def links(page):
    """The file and the anchor of each relative link and image."""
    found = [urlsplit(child.attrGet("href") or child.attrGet("src")) for token in tokens(page)
             for child in token.children or [] if child.type in ("link_open", "image")]
    return [((page.parent / unquote(url.path)).resolve() if url.path else page, url.fragment)
            for url in found if not url.scheme]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{target.name} has no #{anchor}"


def test_the_readme_leads_to_every_page():
    assert set(PAGES[1:]) - {target for target, _ in links(ROOT / "README.md")} == set()
