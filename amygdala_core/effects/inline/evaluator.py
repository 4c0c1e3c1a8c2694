"""Follows a script as far as its values are known, and takes both ways where they are not."""

import ast
import operator
import os
import re
from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from amygdala_core.effects.inline import library
from amygdala_core.effects.inline.actions import Actions
from amygdala_core.effects.inline.basics import EXIT
from amygdala_core.effects.inline.calls import Use
from amygdala_core.effects.inline.values import (
    Closure,
    Either,
    Function,
    Instance,
    PathValue,
    Ref,
    Scope,
    alternatives,
    either,
    is_plain,
    text,
    truth,
)
from amygdala_core.effects.invocation import unknown

_MOST_STEPS = 150_000  # after this many, a loop runs once more with an unknown item and ends
_DEEPEST_CALL = 13
_RETURNED = "<returned>"
_COMPARISONS: Mapping[type, Callable[[Any, Any], object]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Is: operator.eq,
    ast.IsNot: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}

Jump = type[ast.stmt] | None  # the statement that leaves a block early


class Evaluator:
    def __init__(self, actions: Actions) -> None:
        self.actions = actions
        self.beyond = ""  # the limit for which a call was left unread
        self._steps = 0
        self._active: list[ast.AST] = []
        self._stars: list[str] = []

    def run(self, body: Sequence[ast.stmt]) -> None:
        self._block(body, ChainMap({"__name__": "__main__"}))

    def _block(self, body: Sequence[ast.stmt], scope: Scope) -> Jump:
        for node in body:
            if jump := self._statement(node, scope):
                return jump
        return None

    def _statement(self, node: ast.stmt, scope: Scope) -> Jump:
        match node:
            case ast.Import():
                for alias in node.names:
                    name = alias.name if alias.asname else alias.name.partition(".")[0]
                    scope[alias.asname or name] = Ref(name)
            case ast.ImportFrom():
                self._stars += [node.module or "" for alias in node.names if alias.name == "*"]
                for alias in node.names:
                    scope[alias.asname or alias.name] = self._member(Ref(node.module or "."), alias.name)
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                scope[node.name] = Function(node, scope)
            case ast.ClassDef():
                self._block(node.body, inner := scope.new_child())
                scope[node.name] = Instance(dict(inner.maps[0]))
            case ast.Assign():
                value = self._value(node.value, scope)
                for target in node.targets:
                    self._bind(target, value, scope)
            case ast.AnnAssign(value=ast.expr() as given):
                self._bind(node.target, self._value(given, scope), scope)
            case ast.AugAssign():
                self._bind(node.target, self._value(ast.BinOp(node.target, node.op, node.value), scope), scope)
            case ast.Expr():
                return ast.Raise if self._value(node.value, scope) is EXIT else None
            case ast.If():
                return self._branch(truth(self._value(node.test, scope)), node.body, node.orelse, scope)
            case ast.For() | ast.AsyncFor():
                return self._loop(node, scope)
            case ast.While():
                if truth(self._value(node.test, scope)) is not False:
                    self._branch(None, node.body, [], scope)
            case ast.With() | ast.AsyncWith():
                for item in node.items:
                    value = self._value(item.context_expr, scope)
                    if item.optional_vars:
                        self._bind(item.optional_vars, value, scope)
                return self._block(node.body, scope)
            case ast.Try() | ast.TryStar():
                jump = self._block([*node.body, *node.orelse], scope)
                for handler in node.handlers:
                    # A rollback or a fallback value in a handler is not what happens when all goes well.
                    kept = [line for line in handler.body if "rollback" not in ast.dump(line).lower()]
                    self._block(kept, scope.new_child())
                return self._block(node.finalbody, scope) or (None if jump is ast.Raise else jump)
            case ast.Match():
                for case in node.cases:
                    self._branch(None, case.body, [], scope)
            case ast.Return():
                value = self._value(node.value, scope)
                own = scope.maps[0]
                own[_RETURNED] = either(own[_RETURNED], value) if _RETURNED in own else value
                return ast.Return
            case ast.Raise() | ast.Break() | ast.Continue():
                return type(node)
        return None

    def _branch(self, test: bool | None, body: Sequence[ast.stmt], orelse: Sequence[ast.stmt], scope: Scope) -> Jump:
        if test is not None:
            return self._block(body if test else orelse, scope)
        own = scope.maps[0]
        before = dict(own)
        first = self._block(body, scope)
        taken = dict(own)
        own.update(before)
        second = self._block(orelse, scope)
        for name, value in taken.items():
            if own[name] is not value and (not first or name == _RETURNED):
                own[name] = value if second and name != _RETURNED else either(value, own[name])
        return second and first

    def _loop(self, node: ast.For | ast.AsyncFor, scope: Scope) -> Jump:
        for item in self._items(self._value(node.iter, scope), node.target):
            spent = self._steps > _MOST_STEPS or self.actions.late
            self._bind(node.target, unknown(ast.unparse(node.target)) if spent else item, scope)
            jump = self._block(node.body, scope)
            if jump in (ast.Return, ast.Raise):
                return jump
            if jump is ast.Break or spent:
                return None
        return self._block(node.orelse, scope)

    def _items(self, value: object, name: ast.expr) -> Any:
        for option in alternatives(value):
            if isinstance(option, list | dict):
                yield from list(option)
            elif isinstance(option, Ref) and option.name == "walk":
                yield from library.walk(self.actions, option.subject)
            else:
                yield unknown(name.id if isinstance(name, ast.Name) else "an item")

    def _bind(self, target: ast.expr, value: object, scope: Scope) -> None:
        match target:
            case ast.Name():
                scope[target.id] = value
            case ast.Tuple() | ast.List():
                starred = any(isinstance(inner, ast.Starred) for inner in target.elts)
                items = value if isinstance(value, list) and not starred else []
                for place, inner in enumerate(target.elts):
                    self._bind(inner, items[place] if place < len(items) else unknown("an item"), scope)
            case ast.Starred():
                self._bind(target.value, value, scope)
            case ast.Attribute():
                if isinstance(owner := self._value(target.value, scope), Instance):
                    owner.members[target.attr] = value
                elif isinstance(owner, dict):
                    owner[target.attr] = value
            case ast.Subscript():
                owner, key = self._value(target.value, scope), self._value(target.slice, scope)
                owner = owner.subject if isinstance(owner, Ref) and owner.name == "message" else owner
                if isinstance(owner, dict):
                    owner[text(key)] = value
                elif isinstance(owner, list) and isinstance(target.slice, ast.Slice):
                    owner[:] = value if isinstance(value, list) else [unknown("an item")]

    def _value(self, node: ast.expr | None, scope: Scope) -> object:
        self._steps += 1
        match node:
            case None:
                return None
            case ast.Constant(value=str() | bytes() as value):
                return (value if isinstance(value, str) else value.decode(errors="replace")).replace("\ue000", "\0")
            case ast.Constant():
                return node.value
            case ast.Name():
                return scope[node.id] if node.id in scope else library.named(node.id, self._stars, self.actions)
            case ast.Attribute():
                return self._member(self._value(node.value, scope), node.attr)
            case ast.Call():
                return self._call(node, scope)
            case ast.JoinedStr():
                return "".join(text(self._value(part, scope)) for part in node.values)
            case ast.FormattedValue(conversion=114):
                return f"'{text(self._value(node.value, scope))}'"
            case ast.FormattedValue() | ast.Await():
                return self._value(node.value, scope)
            case ast.List() | ast.Tuple() | ast.Set():
                return self._values(node.elts, scope)
            case ast.Dict():
                pairs = zip(node.keys, node.values, strict=True)
                return {text(self._value(key, scope)): self._value(value, scope) for key, value in pairs}
            case ast.BinOp():
                return _combine(node.op, self._value(node.left, scope), self._value(node.right, scope))
            case ast.BoolOp():
                return self._logic(node, scope)
            case ast.UnaryOp(op=ast.Not()):
                test = truth(self._value(node.operand, scope))
                return unknown("a condition") if test is None else not test
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() as number)):
                return -number
            case ast.Compare(ops=[comparison], comparators=[other]):
                left, right = self._value(node.left, scope), self._value(other, scope)
                with suppress(TypeError):
                    if is_plain(left) and is_plain(right):
                        return _COMPARISONS[type(comparison)](left, right)
                return unknown("a condition")
            case ast.IfExp():
                test = truth(self._value(node.test, scope))
                ways = [node.body, node.orelse] if test is None else [node.body if test else node.orelse]
                return either(*(self._value(way, scope) for way in ways))
            case ast.NamedExpr():
                self._bind(node.target, named := self._value(node.value, scope), scope)
                return named
            case ast.Subscript():
                return self._subscript(node, scope)
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp():
                return self._comprehension(node.elt, node.generators, scope)
            case ast.Lambda():
                return Function(ast.FunctionDef("", node.args, [ast.Return(node.body)], []), scope)
            case Closure():
                return Function(node.definition, scope)
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.expr):
                self._value(child, scope)
        return unknown("a computed value")

    def _values(self, nodes: Sequence[ast.expr], scope: Scope) -> list[object]:
        values: list[object] = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                values += self._items(self._value(node.value, scope), node.value)
            else:
                values.append(self._value(node, scope))
        return values[:10_000]

    def _logic(self, node: ast.BoolOp, scope: Scope) -> object:
        decides = isinstance(node.op, ast.Or)
        open_: list[object] = []
        for operand in node.values:
            value = self._value(operand, scope)
            if truth(value) is decides:
                return either(*open_, value) if isinstance(value, str) else value
            if truth(value) is None:
                open_.append(value)
        return either(*open_) if open_ else value

    def _subscript(self, node: ast.Subscript, scope: Scope) -> object:
        owner: Any = self._value(node.value, scope)
        if isinstance(node.slice, ast.Slice):
            ends = [self._value(end, scope) for end in (node.slice.lower, node.slice.upper, node.slice.step)]
            key: object = slice(*ends)
        else:
            key = self._value(node.slice, scope)
        if isinstance(owner, Ref) and isinstance(key, str):
            return self._member(owner, key)
        with suppress(TypeError, LookupError, ValueError):
            if isinstance(owner, list | dict) or is_plain(owner):
                return owner[key]
        return unknown(f"an item of {node.value.id}" if isinstance(node.value, ast.Name) else "an item")

    def _comprehension(self, item: ast.expr, loops: Sequence[ast.comprehension], scope: Scope) -> object:
        results: list[object] = []
        body: ast.stmt = ast.Expr(ast.Call(ast.Name("<add>"), [item], []))
        for loop in reversed(loops):
            for test in reversed(loop.ifs):
                body = ast.If(test, [body], [])
            body = ast.For(loop.target, loop.iter, [body], [])
        self._statement(body, scope.new_child({"<add>": Ref("list.append", results)}))
        return results

    def _member(self, owner: object, name: str) -> object:
        if isinstance(owner, Either):
            return either(*(self._member(option, name) for option in owner.options))
        if isinstance(owner, Instance):
            member = owner.members.get(name, unknown(name))
            if isinstance(member, Function) and [a.arg for a in member.definition.args.args[:1]] in (["self"], ["cls"]):
                return Function(member.definition, member.scope, (owner,))
            return member
        return library.member(owner, name, self.actions)

    def _call(self, node: ast.Call, scope: Scope) -> object:
        callee, arguments = self._value(node.func, scope), self._values(node.args, scope)
        options = {keyword.arg or "": self._value(keyword.value, scope) for keyword in node.keywords}
        return either(*(self._apply(option, arguments, options) for option in alternatives(callee)))

    def _apply(self, callee: object, arguments: Sequence[object], options: Mapping[str, object]) -> object:
        if isinstance(callee, Function):
            return self._enter(callee, [*callee.bound, *arguments], options)
        if isinstance(callee, Instance):
            self._apply(self._member(made := Instance(dict(callee.members)), "__init__"), arguments, options)
            return made
        if isinstance(callee, Ref):
            return library.call(Use(callee, arguments, options, self.actions, lambda f, *a: self._apply(f, a, {})))
        return unknown("a computed value")

    def _enter(self, function: Function, arguments: Sequence[object], options: Mapping[str, object]) -> object:
        node = function.definition
        if node in self._active:
            return unknown(f"{node.name}()")
        if len(self._active) >= _DEEPEST_CALL or self._steps > 2 * _MOST_STEPS:
            self.beyond = f"has calls more than {_DEEPEST_CALL} levels deep, or too many to follow"
            return unknown(f"{node.name}()")
        names = [parameter.arg for parameter in (*node.args.posonlyargs, *node.args.args)]
        own: dict[str, object] = {name: unknown(name) for name in names}
        defaults = zip(reversed(names), reversed(node.args.defaults), strict=False)
        keyed = zip((parameter.arg for parameter in node.args.kwonlyargs), node.args.kw_defaults, strict=True)
        own |= {name: self._value(default, function.scope) for name, default in (*defaults, *keyed)}
        own |= {**dict(zip(names, arguments, strict=False)), **options}
        if node.args.vararg:
            own[node.args.vararg.arg] = list(arguments[len(names) :])
        self._active.append(node)
        try:
            self._block(node.body, function.scope.new_child(own))
        finally:
            self._active.pop()
        return own.get(_RETURNED, unknown(f"{node.name}()"))


def _combine(sign: ast.operator, left: object, right: object) -> object:
    if isinstance(left, Either) or isinstance(right, Either):
        return either(*(_combine(sign, one, other) for one in alternatives(left) for other in alternatives(right)))
    match sign, left, right:
        case ast.Add(), list(first), _:
            return [*first, *(right if isinstance(right, list) else [unknown("more items")])][:10_000]
        case (ast.Add(), str(), _) | (ast.Add(), _, str()):
            return text(left) + text(right)
        case (ast.Div(), str(), _) | (ast.Div(), _, str()):
            return PathValue(os.path.join(text(left), text(right)))
        case ast.Mod(), str(template), _:
            values = iter(right if isinstance(right, list) else [right])
            return re.sub(r"%(\(\w+\))?[\d.]*[sdrf]", lambda _: text(next(values, None)), text(template))
    return unknown("a computed value")
