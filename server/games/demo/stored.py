"""The chapters that a board begins with, as its setup holds them.

Moves are one string, which takes a sixth of the room of a list of nodes. On SQLite a large setup slows the lookup of
the games beside it.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from server.games.chess.tree import Chapter, Node


def packed(chapters: Sequence[Chapter]) -> list[dict[str, Any]]:
    """Nodes are numbered anew, in order. A move names its parent unless that is the node before it."""
    stored, count = [], 0
    for chapter in chapters:
        numbers = {node.id: number for number, node in enumerate(chapter.nodes, count)}
        moves, notes, count = [], [], count + len(numbers)
        for node in chapter.nodes:
            number = numbers[node.id]
            if node.parent is not None:
                parent = numbers[node.parent]
                moves.append(f"{node.move} {node.san}" + f" {parent}" * (parent != number - 1))
            if (bare := replace(node, id=number, parent=None, move="", san="")) != Node(number):
                notes.append(bare)
        stored.append({**msgspec.to_builtins(replace(chapter, nodes=notes)), "moves": ",".join(moves)})
    return stored


def unpacked(stored: Sequence[Mapping[str, Any]]) -> Iterator[Chapter]:
    count = 0
    for each in stored:
        chapter = msgspec.convert(each, Chapter)
        notes = {node.id: node for node in chapter.nodes}
        nodes = [notes.get(count) or Node(count)]
        for number, (move, san, *parent) in enumerate(
            map(str.split, filter(None, each["moves"].split(","))), count + 1
        ):
            node = notes.get(number) or Node(number)
            nodes.append(replace(node, parent=int(parent[0]) if parent else number - 1, move=move, san=san))
        count += len(nodes)
        yield replace(chapter, nodes=nodes)
