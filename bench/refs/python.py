"""Prints, as JSON, a seeded sample of the calls, attributes and keyword arguments below a directory: python.py ROOT SIZE SEED."""

import ast
import json
import random
import sys
from pathlib import Path


def utf16_length(text):
    return len(text.encode("utf-16-le")) // 2


def uses_in(tree):
    """The name, line and end column in bytes of each `f()`, `a.b` and `f(b=1)`, and whether it is called."""
    # Before Python 3.12, positions inside an f-string are not reliable.
    formatted = {id(inner) for node in ast.walk(tree) if isinstance(node, ast.JoinedStr) for inner in ast.walk(node)}
    called = {id(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    for node in ast.walk(tree):
        if id(node) in formatted:
            continue
        if isinstance(node, ast.Attribute):
            yield node.attr, node.end_lineno, node.end_col_offset, id(node) in called
        elif isinstance(node, ast.Name) and id(node) in called:
            yield node.id, node.end_lineno, node.end_col_offset, True
        elif isinstance(node, ast.keyword) and node.arg:
            yield node.arg, node.lineno, node.col_offset + len(node.arg.encode()), False


def members_in(tree):
    """The line and name of each member's declaration, with its kind. A property is a field."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            yield f"{node.end_lineno}:{node.attr}", "field"
        for member in node.body if isinstance(node, ast.ClassDef) else ():
            if isinstance(member, (ast.FunctionDef, ast.AsyncFunctionDef)):
                is_property = any(ast.unparse(each).endswith(("property", ".setter")) for each in member.decorator_list)
                yield f"{member.lineno}:{member.name}", "field" if is_property else "method"
            for target in getattr(member, "targets", [getattr(member, "target", None)]):
                if isinstance(target, ast.Name):
                    yield f"{target.lineno}:{target.id}", "field"


def locals_in(tree):
    """Where parameters and the variables of functions are bound, as `line:column`."""
    scopes = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.comprehension)
    pending = [(tree, False)]
    while pending:
        node, is_local = pending.pop()
        is_bound = isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
        if is_local and (is_bound or isinstance(node, ast.arg)):
            yield f"{node.lineno}:{node.col_offset}"
        is_local = isinstance(node, scopes) or (is_local and not isinstance(node, ast.ClassDef))
        pending.extend((child, is_local) for child in ast.iter_child_nodes(node))


def main():
    root, size, seed = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    trees = {}
    for path in sorted(root.rglob("*.py")):
        if not path.is_symlink() and not any(part.startswith(".") for part in path.relative_to(root).parts):
            try:
                trees[path] = ast.parse(path.read_bytes())
            except SyntaxError:
                print(f"Left out, as this Python cannot parse it: {path}", file=sys.stderr)
    uses = [(path, *use) for path, tree in trees.items() for use in uses_in(tree)]
    sample = []
    for path, name, line, end, is_call in sorted(random.Random(seed).sample(uses, min(size, len(uses)))):
        lines = path.read_bytes().split(b"\n")
        character = utf16_length(lines[line - 1][:end].decode("utf-8-sig")) - utf16_length(name)
        before = utf16_length(b"".join(each + b"\n" for each in lines[: line - 1]).decode("utf-8-sig"))
        relative = path.relative_to(root).as_posix()
        sample.append(dict(path=relative, name=name, line=line, character=character, start=before + character, isCall=is_call))
    named = {path.relative_to(root).as_posix(): tree for path, tree in trees.items()}
    bound = {path: list(locals_in(tree)) for path, tree in named.items()}
    members = {path: dict(members_in(tree)) for path, tree in named.items()}
    json.dump(dict(sites=sample, locals=bound, members=members), sys.stdout)


main()
