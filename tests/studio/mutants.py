"""Every way of changing one expression in a function, by a table of the slips that people make."""

import ast
import copy

ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div)
COMPARISONS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq)
OTHER_WORDS = {
    "old": ["new"],
    "new": ["old"],
    "x": ["y"],
    "y": ["x"],
    "training": ["monitoring"],
    "tanh": ["sin", "atan"],
    "isfinite": ["isnan"],
    "choices": ["sample"],
    "all": ["any"],
    "sum": ["max"],
}


def mutants(code, function):
    """The changed code, by the text of the changed statement's expression."""
    (root,) = (node for node in ast.parse(code).body if getattr(node, "name", "") == function)
    names = {argument.arg for argument in root.args.args}
    tops = []
    for node in ast.walk(root):
        match node:
            case ast.Name(name, ast.Store()):
                names.add(name)
            case ast.Assign(value=top) | ast.Return(top) | ast.If(top):
                tops.append(top)
    made = {}
    for top in tops:
        before = ast.get_source_segment(code, top)
        assert code.count(before) == 1, before
        for node in ast.walk(top):
            for new in variations(node, names):
                new = ast.parse(new, mode="eval").body if isinstance(new, str) else new
                after = ast.unparse(copy.deepcopy(top, {id(node): new}))
                made[after] = code.replace(before, after)
    return made


def variations(node, names):
    """What a slip could make of `node`, as text or as a tree, where `names` are known."""
    text = ast.unparse(node)
    match node:
        case ast.Constant(bool(value)):
            yield str(not value)
        case ast.Constant(int(value)):
            yield from (str(value - 1), str(value + 1))
        case ast.Constant(float(value)):
            yield from map(str, (-value, value * 10, value + 1e-11, value - 1e-11))
        case ast.Constant(str(word)):
            yield from map(repr, OTHER_WORDS.get(word, ()))
        case ast.Name(name, ast.Load()) if name in names:
            yield from sorted(names - {name})
            yield from (f"abs({name})", f"-{name}", f"{name} // 2")
            yield from (f"{name}[1:]", f"{name}[:-1]", f"{name}[:8]")
        case ast.Name(name, ast.Load()):
            yield from OTHER_WORDS.get(name, ())
        case ast.Attribute(owner, name):
            yield from (f"{ast.unparse(owner)}.{other}" for other in OTHER_WORDS.get(name, ()))
        case ast.BinOp(left, operator, right):
            yield from (f"abs({text})", left, right, ast.BinOp(right, operator, left))
            yield from (ast.BinOp(left, other(), right) for other in ARITHMETIC)
        case ast.Compare(left, [_], right):
            yield from ("True", "False")
            yield from (ast.Compare(left, [other()], right) for other in COMPARISONS)
        case ast.BoolOp(_, values):
            yield from (*values, ast.BoolOp(ast.Or(), values))
        case ast.UnaryOp(_, operand):
            yield from (operand, "False")
        case ast.JoinedStr():
            yield from (f"hash({text})", f"len({text})", f"{text}[:-1]", f"{text}[1:]", "None")
        case ast.Call(_, [first, *_], keywords):
            yield from (first, f"abs({text})")
            for count in (keyword.value.value for keyword in keywords if keyword.arg == "k"):
                yield from (f"{text}[:{kept}] * {count // kept}" for kept in (1, count // 2))
                yield f"{ast.unparse(first)}[:{count}]"
