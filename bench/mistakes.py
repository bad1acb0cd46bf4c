"""How good the puzzles from a class's mistakes are when no engine helps: `python -m bench.mistakes [GAMES [SEED]]`.

The built-in opponent's lowest levels play seeded games, as beginners would. Stockfish then judges each puzzle that the
built-in search makes of them. A key move is clearly best if any other is a blunder by the analysis's own measure.
"""

import shutil
import sys
import time
from collections import Counter
from collections.abc import Iterator
from random import Random

import chess
import chess.engine

from server.games.chess.judgement import Evaluation, judge
from server.games.puzzle.mistakes import Mistake, is_upheld, propose, repeats, turns_of
from server.games.search.choice import choose
from server.play.engines import SEARCH_PATH

_LEVELS = (2, 2, 3, 3, 4)
_CARELESS = 0.35  # the share of moves that are made without a look at the board
_LONGEST_GAME = 100  # half-moves
_JUDGES_DEPTH = 14
_HOPELESS_CP = -200


def beginners_game(chance: Random) -> list[str]:
    board, levels, moves = chess.Board(), chance.choices(_LEVELS, k=2), list[str]()
    while not board.is_game_over() and len(moves) < _LONGEST_GAME:
        if chance.random() < _CARELESS:
            moves.append(chance.choice([*board.legal_moves]).uci())
        else:
            moves.append(choose(chess.STARTING_FEN, moves, "standard", levels[board.turn], chance.getrandbits(64), 1))
        board.push_uci(moves[-1])
    return moves


def mistakes_in(moves: list[str]) -> Iterator[Mistake]:
    for side in (0, 1):
        found: list[Mistake] = []
        for each in propose(turns_of(chess.Board(), moves, side, frozenset())):
            if not repeats(each, found) and (each.is_proved or is_upheld(each)):
                found.append(each)
        yield from found


def verdict(engine: chess.engine.SimpleEngine, mistake: Mistake) -> str:
    board = mistake.turn.board()
    best, second = engine.analyse(board, chess.engine.Limit(depth=_JUDGES_DEPTH), multipv=2, game=object())
    if mistake.is_proved:  # an equal mate is right too
        return "clearly best" if best["score"].relative.mate() == (len(mistake.solution) + 1) // 2 else "not best"
    if best["pv"][0].uci() != mistake.solution[0]:
        return "not best"
    if best["score"].relative.score(mate_score=10_000) < _HOPELESS_CP:
        return "best, but hopeless"
    scores = [each["score"].white() for each in (best, second)]
    [other] = judge(board, [second["pv"][0].uci()], [Evaluation(each.score(), each.mate(), None) for each in scores])
    return "clearly best" if other.judgement == "blunder" else f"best, and the next is: {other.judgement or 'fine'}"


def main(games: int = 60, seed: int = 1) -> None:
    chance = Random(seed)
    played = [beginners_game(chance) for _ in range(games)]
    began = time.process_time()
    mistakes = [each for moves in played for each in mistakes_in(moves)]
    took_s = time.process_time() - began
    print(f"{games} games, {sum(map(len, played))} moves: {len(mistakes)} puzzles in {took_s:.1f} s of one core")
    print(dict(Counter(each.theme.name.lower() for each in mistakes)))
    path = shutil.which("stockfish", path=SEARCH_PATH) or sys.exit("This needs Stockfish.")
    with chess.engine.SimpleEngine.popen_uci(path) as engine:
        verdicts = Counter(verdict(engine, each) for each in mistakes)
    for name, count in verdicts.most_common():
        print(f"{count:4} {count / len(mistakes):6.1%}  {name}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
