"""A module imports only from its own layer and from earlier ones, with no circles."""

import ast
from graphlib import TopologicalSorter

from tools.files import ROOT

LAYERS = [
    *(
        "limits",
        "files",
        "opening",
        "denormals",
        "progress",
        "devices",
        "seeds",
        "text",
        "trees",
        "data",
        "parsing",
    ),
    *("vectors", "embeddings", "models", "saving", "evaluation", "training", "experiments"),
    *("plots", "checks", "notebook", "cli", "__main__"),
]
FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in ROOT.glob("sentlab/**/*.py")
}


def imports(module):
    for node in ast.walk(ast.parse(FILES[module].read_bytes())):
        if isinstance(node, ast.Import):
            yield from (name.name for name in node.names if name.name in FILES)
        elif isinstance(node, ast.ImportFrom) and node.module in FILES:
            for name in node.names:
                whole = f"{node.module}.{name.name}"
                if name.name != "__version__":
                    yield whole if whole in FILES else node.module


def layer(module):
    return LAYERS.index(module.split(".")[1]) if "." in module else len(LAYERS)


def test_no_module_imports_from_a_later_layer_or_the_whole_package():
    assert [
        (one, other) for one in FILES for other in imports(one) if layer(other) > layer(one)
    ] == []


def test_there_is_no_import_circle():
    order = TopologicalSorter({module: set(imports(module)) for module in FILES}).static_order()
    assert len(list(order)) == len(FILES)
