"""Translates JavaScript into Python's syntax tree, so that one evaluator follows both."""

import ast
from collections.abc import Mapping
from functools import cache

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

from amygdala_core.effects.inline.values import Closure

_FUNCTIONS = ("arrow_function", "function_expression", "function_declaration", "method_definition")
_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": None}
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}
_COMPARISONS: Mapping[str, ast.cmpop] = {
    **dict.fromkeys(("==", "==="), ast.Eq()),
    **dict.fromkeys(("!=", "!=="), ast.NotEq()),
}


@cache
def _language() -> Language:
    return Language(tree_sitter_javascript.language())


def translate(source: str) -> tuple[list[ast.stmt], str]:
    """The statements, and the text that the parser had to skip."""
    root = Parser(_language()).parse(source.encode(errors="replace")).root_node
    return _statements(root), _unparsed(root)


def _unparsed(node: Node) -> str:
    return _text(node) if node.is_error else " ".join(_unparsed(child) for child in node.children if child.has_error)


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def _children(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


def _statements(node: Node | None) -> list[ast.stmt]:
    if node is None:
        return []
    field = node.child_by_field_name
    match node.type:
        case "import_statement":
            return _import(node)
        case "variable_declarator":
            return _assign(field("name"), _expression(field("value")))
        case "assignment_expression":
            return _assign(field("left"), _expression(field("right")))
        case "function_declaration":
            return [_function(node)]
        case "class_declaration":
            return []
        case "if_statement":
            test = _expression(field("condition"))
            return [ast.If(test, _statements(field("consequence")), _statements(field("alternative")))]
        case "for_in_statement":
            body = _assign(field("left"), ast.Name("an item")) + _statements(field("body"))
            return [ast.For(ast.Name("an item"), _expression(field("right")), body, [])]
        case "for_statement" | "while_statement" | "do_statement" | "switch_case" | "switch_default" | "catch_clause":
            body = [line for child in node.children_by_field_name("body") for line in _statements(child)]
            return [ast.While(ast.Name("a condition"), body, [])]
        case "return_statement":
            return [ast.Return(_expression(next(iter(_children(node)), None)))]
        case "continue_statement":
            return [ast.Continue()]
        case "break_statement":
            return [ast.Break()]
    if node.type.endswith(("_statement", "_declaration", "_block", "_clause", "_body")) or node.type in (
        "program",
        "ERROR",
    ):
        hoisted = sorted(_children(node), key=lambda child: child.type != "function_declaration")
        return [line for child in hoisted for line in _statements(child)]
    return [ast.Expr(_expression(node))]


def _import(node: Node) -> list[ast.stmt]:
    module = ast.Call(ast.Name("import"), [_expression(node.child_by_field_name("source"))], [])
    lines: list[ast.stmt] = []
    for part in (part for clause in _children(node) for part in _children(clause) if clause.type == "import_clause"):
        if part.type == "named_imports":
            for names in filter(None, map(_children, _children(part))):
                lines += _assign(names[-1], ast.Attribute(module, _text(names[0])))
        else:
            lines += _assign(next(iter(_children(part)), part), module)
    return lines


def _assign(target: Node | None, value: ast.expr) -> list[ast.stmt]:
    if target is None or target.type != "object_pattern":
        return [ast.Assign([_expression(target)], value)]
    lines: list[ast.stmt] = [ast.Assign([ast.Name("an object")], value)]
    for part in _children(target):
        names = _children(part) or [part]
        alias = names[-1] if part.type == "pair_pattern" else names[0]
        lines += _assign(alias, ast.Attribute(ast.Name("an object"), _text(names[0])))
    return lines


def _function(node: Node) -> ast.FunctionDef:
    field = node.child_by_field_name
    parameters = _children(field("parameters")) or node.children_by_field_name("parameter")
    names = [ast.arg(_text(part.child_by_field_name("left") or part)) for part in parameters]
    body = field("body")
    is_block = body is not None and body.type == "statement_block"
    lines: list[ast.stmt] = _statements(body) if is_block else [ast.Return(_expression(body))]
    return ast.FunctionDef(_text(field("name")), ast.arguments([], names, None, [], [], None, []), lines, [])


def _expression(node: Node | None) -> ast.expr:
    if node is None:
        return ast.Constant(None)
    field, kind = node.child_by_field_name, node.type
    if kind in _FUNCTIONS:
        closure = Closure()
        closure.definition = _function(node)
        return closure
    if kind in _CONSTANTS:
        return ast.Constant(_CONSTANTS[kind])
    if kind.endswith(("identifier", "identifier_pattern")):
        return ast.Name(_text(node))
    match kind:
        case "string" | "template_string":
            return ast.JoinedStr([_expression(part) for part in _children(node)])
        case "string_fragment":
            return ast.Constant(_text(node))
        case "escape_sequence":
            return ast.Constant(_ESCAPES.get(_text(node)[1:], _text(node)[1:]))
        case "number" if _text(node).isdecimal() and len(_text(node)) < 18:
            return ast.Constant(int(_text(node)))
        case "array" | "array_pattern":
            return ast.List([_expression(part) for part in _children(node)])
        case "spread_element":
            return ast.Starred(_expression(_children(node)[0]))
        case "object":
            pairs = [(part.child_by_field_name("key") or part, part) for part in _children(node)]
            keys: list[ast.expr | None] = [ast.Constant(_text(key).strip("'\"")) for key, _ in pairs]
            return ast.Dict(keys, [_expression(part.child_by_field_name("value") or part) for _, part in pairs])
        case "member_expression":
            return ast.Attribute(_expression(field("object")), _text(field("property")))
        case "subscript_expression":
            return ast.Subscript(_expression(field("object")), _expression(field("index")))
        case "call_expression" | "new_expression":
            given = field("arguments")
            arguments = [given] if given and given.type == "template_string" else _children(given)
            return ast.Call(_expression(field("function") or field("constructor")), [*map(_expression, arguments)], [])
        case "import":
            return ast.Name("import")
        case "binary_expression":
            return _binary(node)
        case "unary_expression" if _text(field("operator")) == "!":
            return ast.UnaryOp(ast.Not(), _expression(field("argument")))
        case "ternary_expression":
            test, yes, no = (_expression(field(name)) for name in ("condition", "consequence", "alternative"))
            return ast.IfExp(test, yes, no)
        case "parenthesized_expression" | "await_expression" | "template_substitution" if _children(node):
            return _expression(_children(node)[0])
    return ast.Call(ast.Name(kind), [_expression(part) for part in _children(node)], [])


def _binary(node: Node) -> ast.expr:
    field = node.child_by_field_name
    sign, left, right = _text(field("operator")), _expression(field("left")), _expression(field("right"))
    if "require.main" in _text(node) and sign in ("==", "==="):
        return ast.Constant(True)
    if sign in _COMPARISONS:
        return ast.Compare(left, [_COMPARISONS[sign]], [right])
    if sign in ("&&", "||", "??"):
        return ast.BoolOp(ast.And() if sign == "&&" else ast.Or(), [left, right])
    return ast.BinOp(left, ast.Add() if sign == "+" else ast.Mult(), right)
