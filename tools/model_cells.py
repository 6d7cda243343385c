"""Copy models from the package into the chapters' sources, so that each has one definition.

A model cell's first line names what it holds, and the rest of the cell is written from it:

    # Copied from sentlab/models: encoder.py (Encoder), bags.py (CBOW, DeepCBOW)
"""

import ast
import re
import sys
from collections import defaultdict

from tools import chapters
from tools.files import ROOT, write_text

MARK = "# Copied from sentlab/models"
ADVICE = "# To try a change, edit this cell and run it. Then run the cells below it again."
CELL = re.compile(rf"^(# %%.*\n)({MARK}.*)\n(?:(?!# %%).*\n)*", re.M)
PART = r"(\w+)\.py \((\w+(?:, \w+)*)\)"


def cell(first_line):
    """The named classes and functions, word for word, after the imports that they need."""
    if not re.fullmatch(rf"{MARK}: {PART}(?:, {PART})*", first_line):
        raise ValueError(f"expected a line like `{MARK}: lstm.py (last_state, LSTM)`")
    copied, needed = {}, {}
    for file, names in re.findall(PART, first_line):
        path = ROOT / f"sentlab/models/{file}.py"
        if not path.exists():
            raise ValueError(f"sentlab/models has no {file}.py")
        source = path.read_text(encoding="utf-8")
        module = ast.parse(source)
        origins = dict(_origins(module, f"sentlab.models.{file}"))
        defined = {node.name: node for node in module.body if hasattr(node, "name")}
        for name in names.split(", "):
            if not (node := defined.get(name)):
                raise ValueError(f"{file}.py has no class or function called {name}")
            start = min(each.lineno for each in [node, *node.decorator_list])
            copied[name] = "\n".join(source.splitlines()[start - 1 : node.end_lineno])
            used = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
            needed |= {each: origins[each] for each in used & origins.keys()}
    imports = _imports(origin for name, origin in needed.items() if name not in copied)
    return "\n\n\n".join([f"{first_line}\n{ADVICE}\n{imports}", *copied.values()])


def current(text):
    """A chapter's source, with every model cell as it should be now."""
    if len(CELL.findall(text)) != text.count(MARK):
        raise ValueError(f"`{MARK}` must be the first line of its cell")
    return CELL.sub(lambda found: f"{found[1]}{cell(found[2])}\n\n\n", text)


def _origins(module, module_name):
    """Each top-level name, with the two parts of its import: ("torch", "nn") or ("", "torch")."""
    for node in module.body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                bound = alias.asname or alias.name.partition(".")[0]
                yield bound, (getattr(node, "module", ""), ast.unparse(alias))
        elif isinstance(node, ast.ClassDef | ast.FunctionDef):
            yield node.name, (module_name, node.name)
        else:
            for each in ast.walk(node):
                if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store):
                    yield each.id, (module_name, each.id)


def _imports(origins):
    """Import lines in ruff's order: the standard library, other libraries, then sentlab."""
    groups = defaultdict(lambda: defaultdict(list))
    for module, name in sorted(origins):
        library = re.match(r"\w+", module or name)[0]
        place = 0 if library in sys.stdlib_module_names else 2 if library == "sentlab" else 1
        groups[place][f"from {module} import" if module else f"import {name}"].append(name)
    return "\n\n".join(
        "\n".join(
            f"{start} {', '.join(names)}" if start.startswith("from ") else start
            for start, names in lines.items()
        )
        for _, lines in sorted(groups.items())
    )


def main():
    for chapter in chapters.find():
        text = chapter.source.read_text(encoding="utf-8")
        try:
            new = current(text)
        except ValueError as error:
            sys.exit(f"{chapter.source.name}: {error}")
        if new != text:
            write_text(chapter.source, new)
            print(f"rewrote the model cells of {chapter.source.name}")


if __name__ == "__main__":
    main()
