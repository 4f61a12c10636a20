"""Prints, as JSON, what Python's own parser finds defined in the files that stdin lists."""

import ast
import json
import sys
from pathlib import Path

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
TYPE_ALIAS = getattr(ast, "TypeAlias", ())


def statements_in(node):
    """The statements of one scope, however deep in `if`, `try` and loops."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt):
            yield child
        if not isinstance(child, (*FUNCTIONS, ast.ClassDef, ast.expr)):
            yield from statements_in(child)


def stored_in(statement):
    """The names and attributes that an assignment, loop or `with` binds."""
    if isinstance(statement, ast.Assign):
        targets = statement.targets
    elif isinstance(statement, (ast.AnnAssign, ast.For, ast.AsyncFor)):
        targets = [statement.target]
    elif isinstance(statement, (ast.With, ast.AsyncWith)):
        targets = [item.optional_vars for item in statement.items if item.optional_vars]
    else:
        targets = []
    nodes = (node for target in targets for node in ast.walk(target))
    return [node for node in nodes if isinstance(node, (ast.Name, ast.Attribute)) and isinstance(node.ctx, ast.Store)]


def is_assignment(statement):
    return isinstance(statement, (ast.Assign, ast.AnnAssign))


def receiver_fields(function, receiver):
    """Each `self.x = ...` in a method, or in a function inside it. What `__new__` makes counts as `self`."""
    receivers = {receiver}
    for statement in statements_in(function):
        call = getattr(statement, "value", None)
        if isinstance(call, ast.Call) and getattr(call.func, "attr", None) == "__new__":
            if call.args and getattr(call.args[0], "id", None) == receiver:
                receivers.update(target.id for target in stored_in(statement) if isinstance(target, ast.Name))
        if isinstance(statement, FUNCTIONS) and all(arg.arg != receiver for arg in statement.args.args):
            yield from receiver_fields(statement, receiver)
        for target in stored_in(statement):
            if isinstance(target, ast.Attribute) and getattr(target.value, "id", None) in receivers:
                yield target.attr, statement if is_assignment(statement) else target


def definitions_in(scope):
    in_class = isinstance(scope, ast.ClassDef)
    defined, assigned, methods = set(), set(), []
    for statement in statements_in(scope):
        if isinstance(statement, (*FUNCTIONS, ast.ClassDef)):
            is_class = isinstance(statement, ast.ClassDef)
            defined.add(statement.name)
            yield statement.name, "class" if is_class else "method" if in_class else "function", statement
            yield from definitions_in(statement)
            if in_class and not is_class:
                methods.append(statement)
        elif isinstance(statement, TYPE_ALIAS):
            yield statement.name.id, "type", statement
        elif is_assignment(statement) and not isinstance(scope, FUNCTIONS):
            for target in stored_in(statement):
                if isinstance(target, ast.Name) and target.id not in assigned:
                    assigned.add(target.id)
                    yield target.id, "field" if in_class else "variable", statement
    for method in methods:
        parameters = method.args.posonlyargs + method.args.args
        if not parameters or any(getattr(each, "id", None) == "staticmethod" for each in method.decorator_list):
            continue
        for name, node in receiver_fields(method, parameters[0].arg):
            if name not in defined and name not in assigned and name not in ("__dict__", "__class__"):
                assigned.add(name)
                yield name, "assigned field", node


def main():
    definitions, invalid = [], []
    for path in json.load(sys.stdin):
        try:
            tree = ast.parse(Path(path).read_bytes())
        except (SyntaxError, ValueError):
            invalid.append(path)
            continue
        for name, kind, node in definitions_in(tree):
            first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
            definitions.append(dict(path=path, name=name, kind=kind, startLine=first, endLine=node.end_lineno))
    json.dump(dict(definitions=definitions, invalid=invalid), sys.stdout)


main()
