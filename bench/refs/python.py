"""Prints, as JSON, a seeded sample of the calls by name below a directory: python.py ROOT SIZE SEED."""

import ast
import json
import random
import sys
from pathlib import Path


def utf16_length(text):
    return len(text.encode("utf-16-le")) // 2


def calls_in(source):
    """The name, line and end column in bytes of each `f()` and `a.f()`."""
    tree = ast.parse(source)
    # Before Python 3.12, positions inside an f-string are not reliable.
    formatted = {id(inner) for node in ast.walk(tree) if isinstance(node, ast.JoinedStr) for inner in ast.walk(node)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and isinstance(node.func, (ast.Name, ast.Attribute)) and id(node) not in formatted:
            name = node.func.id if isinstance(node.func, ast.Name) else node.func.attr
            yield name, node.func.end_lineno, node.func.end_col_offset


def locals_in(source):
    """Where parameters and the variables of functions are bound, as `line:column`."""
    scopes = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.comprehension)
    pending = [(ast.parse(source), False)]
    while pending:
        node, is_local = pending.pop()
        is_bound = isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
        if is_local and (is_bound or isinstance(node, ast.arg)):
            yield f"{node.lineno}:{node.col_offset}"
        is_local = isinstance(node, scopes) or (is_local and not isinstance(node, ast.ClassDef))
        pending.extend((child, is_local) for child in ast.iter_child_nodes(node))


def main():
    root, size, seed = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    files = sorted(path for path in root.rglob("*.py") if not path.is_symlink())
    calls = [(path, *call) for path in files for call in calls_in(path.read_bytes())]
    sample = []
    for path, name, line, end in sorted(random.Random(seed).sample(calls, min(size, len(calls)))):
        lines = path.read_bytes().split(b"\n")
        character = utf16_length(lines[line - 1][:end].decode("utf-8-sig")) - utf16_length(name)
        before = utf16_length(b"".join(each + b"\n" for each in lines[: line - 1]).decode("utf-8-sig"))
        relative = path.relative_to(root).as_posix()
        sample.append(dict(path=relative, name=name, line=line, character=character, start=before + character))
    bound = {path.relative_to(root).as_posix(): list(locals_in(path.read_bytes())) for path in files}
    json.dump(dict(sites=sample, locals=bound), sys.stdout)


main()
