"""The pages of the manual, and their code blocks.

A block is fenced, and its language says how it is tested. Any other block fails the tests.

console  Each command is run by bash, with stderr among its output, and must print what is shown. `...` stands for
         any lines, or within a line for any text. A command goes on in the indented lines after a line that ends
         with a backslash, `|` or `do`. The blocks of a page share one folder, which starts with a copy of examples/.
c, cpp   Compiled, and run if it has a main, which must return 0. All blocks of a language share one unit, so their
         global names must differ. One that includes a header of ROCm cannot be compiled here.
pycon    Run by doctest. The blocks of a page share their variables.
python   Run.
pir      Parsed and verified as text IR.
cmake    Must be lines of tests/package/consumer/CMakeLists.txt, which the package tests build.
sh       Only for what a test cannot run, as it installs, builds, tests, measures or needs ROCm.
text     Only for a diagram.

As a program, `pages.py LANGUAGE FILE` writes the unit for c or cpp.
"""
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
MAIN = re.compile(r"^int main\((void)?\)", re.M)


@dataclass
class Block:
    page: Path
    line: int  # Of its first line of code.
    language: str
    text: str

    def __str__(self) -> str:
        return f"{self.page.relative_to(ROOT)}:{self.line}"

    @property
    def needs_rocm(self) -> bool:
        return re.search(r"^#include <(hipblaslt|rocblas|Tensile)/", self.text, re.M) is not None


def tokens(page: Path) -> list[Any]:
    return list(MarkdownIt("commonmark").enable("table").parse(page.read_text()))


BLOCKS = [Block(page, token.map[0] + 2, token.info.strip(), token.content)
          for page in PAGES for token in tokens(page) if token.type in ("fence", "code_block")]


def blocks(*languages: str) -> list[Block]:
    return [block for block in BLOCKS if block.language in languages]


def unit(language: str) -> str:
    """A program that runs the example at the place that its argument names, or without one lists those places."""
    code, dispatch = "#include <stdio.h>\n#include <string.h>\n", ""
    for number, block in enumerate(blocks(language)):
        if block.needs_rocm:
            continue
        text, mains = MAIN.subn(f"static int example{number}(void)", block.text)
        # With no line number in it, an edit to the prose compiles nothing again.
        name = f"{block.page.name} #{number}"
        code += f'#line 1 "{name}"\n{text}'
        if mains:
            dispatch += f'  if (argc < 2) puts("{name}");\n'
            dispatch += f'  else if (strcmp(argv[1], "{name}") == 0) return example{number}();\n'
    return f"{code}int main(int argc, char** argv) {{\n{dispatch}  return argc < 2 ? 0 : 2;\n}}\n"


if __name__ == "__main__":
    source, output = unit(sys.argv[1]), Path(sys.argv[2])
    if not output.exists() or output.read_text() != source:
        output.write_text(source)
