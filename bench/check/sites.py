"""Prints the places where a fault can be seeded in Python code, going by the `ast` module alone."""

import ast
import json
import sys
from pathlib import Path

root = Path(sys.argv[1])
trees = {path: ast.parse(path.read_bytes()) for path in sorted(root.rglob("*.py")) if ".venv" not in path.parts}
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
sites = []


def module_path(path, node):
    base = path.parents[node.level - 1] if node.level else root
    stem = base.joinpath(*(node.module or "").split("."))
    return next((each for each in (stem.with_suffix(".py"), stem / "__init__.py") if each in trees), None)


def definitions(body):
    return {node.name: node for node in body if isinstance(node, (*FUNCTIONS, ast.ClassDef))}


def find_sites(path, tree):
    def add(kind, line, column, name, **more):
        sites.append(dict(kind=kind, path=path.relative_to(root).as_posix(), line=line, column=column, name=name, **more))

    def add_attribute(kind, node):
        add(kind, node.end_lineno, node.end_col_offset - len(node.attr), node.attr)

    def add_call(call, function, is_method):
        spec = function.args
        is_unpacked = any(isinstance(each, ast.Starred) for each in call.args) or any(not k.arg for k in call.keywords)
        if function.decorator_list or is_unpacked or call.lineno != call.end_lineno:
            return
        slots = len(spec.posonlyargs + spec.args) - is_method
        if call.keywords and not spec.kwarg:
            add("argument", call.lineno, call.keywords[0].col_offset, call.keywords[0].arg)
        elif not call.keywords:
            inside = dict(line=call.lineno, column=call.func.end_col_offset, name="", end=call.end_col_offset)
            if not spec.vararg:
                add("argument", **inside, text=f"({', '.join(['0'] * (slots + 1))})")
            if slots > len(spec.defaults):
                add("argument", **inside, text="()")

    known, modules = definitions(tree.body), set()
    for node in tree.body:
        if isinstance(node, ast.Import):
            for alias in node.names:
                modules.add(alias.asname or alias.name.split(".")[0])
                if "." not in alias.name:
                    add("import", alias.lineno, alias.col_offset, alias.name, keeps=not alias.asname)
        elif isinstance(node, ast.ImportFrom) and node.module != "__future__":
            source = module_path(path, node)
            for alias in (each for each in node.names if each.name != "*"):
                add("import", alias.lineno, alias.col_offset, alias.name, keeps=not alias.asname)
                if source and alias.name in definitions(trees[source].body):
                    known[alias.asname or alias.name] = definitions(trees[source].body)[alias.name]
                elif source and source.name == "__init__.py" and source.with_name(f"{alias.name}.py") in trees:
                    modules.add(alias.asname or alias.name)

    def visit_function(function, owner):
        nodes = [node for statement in function.body for node in ast.walk(statement)]
        stored = [node.id for node in nodes if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load)]
        local = {*stored, *(node.arg for node in ast.walk(function) if isinstance(node, ast.arg))}
        # A receiver is known if it is `self`, a string, or a variable that only ever gets one constructor's result.
        receivers = {"self": owner} if owner else {}
        for node in nodes:
            if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call):
                made, name = known.get(getattr(node.value.func, "id", "")), getattr(node.targets[0], "id", "")
                if isinstance(made, ast.ClassDef) and stored.count(name) == 1:
                    receivers[name] = made
        for node in nodes:
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                add("name", node.lineno, node.col_offset, node.id)
            elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
                if getattr(node.value, "id", "") in modules - local:
                    add_attribute("module member", node)
            elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
                receiver = receivers.get(getattr(node.func.value, "id", ""))
                if receiver or isinstance(node.func.value, ast.Constant):
                    add_attribute("method", node.func)
                method = receiver and definitions(receiver.body).get(node.func.attr)
                if isinstance(method, FUNCTIONS):
                    add_call(node, method, True)
            elif isinstance(node, ast.Call) and getattr(node.func, "id", "") in known.keys() - local:
                if isinstance(known[node.func.id], FUNCTIONS):
                    add_call(node, known[node.func.id], False)

    for node in tree.body:
        for member in node.body if isinstance(node, ast.ClassDef) else [node]:
            if isinstance(member, FUNCTIONS):
                visit_function(member, node if member is not node else None)


for path, tree in trees.items():
    find_sites(path, tree)
json.dump(sites, sys.stdout)
