"""`start`: from its words, and any questions that the game asks, to a stored game in front."""

from collections.abc import Callable
from functools import partial

from server.games.interface import Game, Origin, Question, Setup, Supplies
from server.games.refusal import Code, Refusal
from server.games.views import Text
from server.play.live import Guard
from server.play.replies import Reply
from server.play.session import OpenQuestion, Session
from server.store.games import NewGame
from server.store.users import now_ms


async def start(session: Session, arguments: str, guard: Guard | None) -> Reply:
    await session.check(guard)
    if await session.front_is_running():
        number = session.require_front().number
        raise Refusal(Code.GAME_RUNNING, f"game {number} is running: `end` ends it, and `adjourn` keeps it for later")
    hall = session.hall
    word, _, rest = arguments.partition(" ")
    if word.lower() in hall.kinds:
        rules, arguments = hall.kinds[word.lower()], rest.strip()
    else:
        rules = next(iter(hall.kinds.values()))
    supplies = Supplies(hall.chance, hall.shelves.get(rules.kind, {}))
    return await _go_on(rules, lambda text: rules.prepare(text, supplies), session, arguments)


async def _go_on(rules: type[Game], read: Callable[[str], Setup | Question], session: Session, text: str) -> Reply:
    hall, started_ms = session.hall, now_ms()
    prepared = await session.worker.run(_set_up, rules, read, text, session.user.name, started_ms)
    if isinstance(prepared, Question):
        session.question = OpenQuestion(prepared.text, partial(_go_on, rules, prepared.take_answer))
        return Reply(question=prepared.text)
    setup, state = prepared
    if setup.material:
        await hall.materials.keep(setup.material)
    result = str(state.result) if state.result else None
    material = setup.material.digest if setup.material else None
    game = NewGame(
        rules.kind, rules.rules_version, setup.title, setup.facts, [session.user], started_ms, result, material
    )
    live = hall.live.open(await hall.store.games.create(game))
    live.begin(state)
    return Reply([Text(f"Game {live.number} begins."), *await session.bring_to_front(live, remember=False)])


def _set_up(
    rules: type[Game], read: Callable[[str], Setup | Question], text: str, player: str, started_ms: int
) -> Question | tuple[Setup, Game]:
    setup = read(text)
    if isinstance(setup, Question):
        return setup
    return setup, rules.begin(Origin(setup.facts, [player], started_ms, setup.material))
