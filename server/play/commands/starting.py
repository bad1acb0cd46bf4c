"""`start`: from its words, and any questions that the game asks, to a stored game in front."""

from collections.abc import Callable
from functools import partial

from infra.clock import calendar_ms
from server.games.interface import Game, Origin, Question, Setup, Supplies
from server.games.refusal import Code, Refusal
from server.games.views import Text
from server.play.live import Guard
from server.play.refereeing.engines import NoEngine
from server.play.replies import Reply
from server.play.session import OpenQuestion, Session
from server.store.games import NewGame
from server.store.users import Seat


async def start(session: Session, arguments: str, guard: Guard | None) -> Reply:
    if await session.front_is_running(guard) and (live := session.front) and not session.watching:
        how = "`adjourn alone` sets it aside" if live.between_two else "`end` ends it, and `adjourn` keeps it for later"
        raise Refusal(Code.GAME_RUNNING, f"game {live.number} is running: {how}")
    hall = session.hall
    word, _, rest = arguments.partition(" ")
    if word.lower() in hall.kinds:
        rules, arguments = hall.kinds[word.lower()], rest.strip()
    else:
        rules = next(iter(hall.kinds.values()))
    await session.require_room_for_a_game()
    supplies = Supplies(hall.chance, hall.shelves.get(rules.kind, {}))
    return await _go_on(rules, lambda text: rules.prepare(text, supplies), session, arguments)


async def _go_on(rules: type[Game], read: Callable[[str], Setup | Question], session: Session, text: str) -> Reply:
    hall, started_ms = session.hall, calendar_ms()
    prepared = await session.worker.run(_set_up, rules, read, text, session.user.name, started_ms)
    if isinstance(prepared, Question):
        return session.ask(OpenQuestion(prepared.text, partial(_go_on, rules, prepared.take_answer)))
    setup, players, state = prepared
    if setup.opponent:
        try:
            hall.engines.find()
        except NoEngine as why:
            raise Refusal(Code.NOT_ALLOWED, str(why)) from None
    if setup.material:
        await hall.materials.keep(setup.material)
    result = str(state.result) if state.result else None
    material = setup.material.digest if setup.material else None
    seats = {session.user.id: setup.side}
    game = NewGame(
        rules.kind, rules.rules_version, setup.title, setup.facts, players, seats, started_ms, result, material
    )
    live = hall.live.open(await hall.store.games.create(game))
    live.begin(state)
    views = await session.bring_to_front(Seat(live.number, setup.side), remember=False)
    return Reply([Text(f"Game {live.number} begins."), *views])


def _set_up(
    rules: type[Game], read: Callable[[str], Setup | Question], text: str, player: str, started_ms: int
) -> Question | tuple[Setup, list[str], Game]:
    setup = read(text)
    if isinstance(setup, Question):
        return setup
    players = [setup.opponent] if setup.opponent else []
    players.insert(setup.side or 0, player)
    return setup, players, rules.begin(Origin(setup.facts, players, started_ms, setup.material))
