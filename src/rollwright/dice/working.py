"""Shows how faces come to a total: `[6 5 4 (2)] + 1`, with dropped dice in round brackets."""

from rollwright.dice.cups import RecordedCup
from rollwright.dice.expression import Arithmetic, Cup, Daro, Dice, Node, Number, Pool

_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2}


def working(dice: Dice, faces: list[int]) -> str:
    return _shown(dice.root, RecordedCup(dice.text, faces))


def _shown(node: Node, cup: Cup, binding: int = 0) -> str:
    if isinstance(node, Number):
        return str(node.value)
    if isinstance(node, Arithmetic):
        own = _BINDING[node.operator]
        text = f"{_shown(node.left, cup, own)} {node.operator} {_shown(node.right, cup, own + 1)}"
        return f"({text})" if own < binding else text
    if isinstance(node, Daro):
        start = len(cup.faces)
        node.roll(cup)
        pairs = zip(cup.faces[start::2], cup.faces[start + 1 :: 2], strict=True)
        return f"[{', '.join(f'{first} {second}' for first, second in pairs)}]"
    return f"[{' '.join(_pool(node, cup))}]"


def _pool(pool: Pool, cup: Cup) -> list[str]:
    dice = [[face] for face in cup.throw(pool.count, pool.sides)]
    for die in dice:
        while pool.explodes and die[-1] == pool.sides:
            die += cup.throw(1, pool.sides)
    ranked = sorted(range(pool.count), key=lambda i: sum(dice[i]), reverse=not pool.lowest)
    dropped = set(ranked[pool.keep :])
    shown = ["!".join(map(str, die)) for die in dice]
    return [f"({text})" if i in dropped else text for i, text in enumerate(shown)]
