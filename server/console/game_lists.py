"""Lists of games as lines."""

from collections.abc import Iterable, Mapping, Sequence

from server.games.customs import day_at
from server.games.views import after_outcome
from server.protocol.game_lists import GameEntry, OwnGame, OwnGames, RunningGames
from server.store.pauses import ADJOURNED, ORGANISER
from server.words import Sentence, Words, tr, trn

_PAUSES: Mapping[str | None, Words] = {ADJOURNED: tr("adjourned"), ORGANISER: tr("paused by the staff")}
_TURNS: Mapping[bool | None, Words] = {True: tr("your turn"), False: tr("waiting for the other side")}


def own_games(listed: OwnGames, front: int | None, finished_too: bool = False, filters: str = "") -> Iterable[Words]:
    if filters:
        heading = tr("Your games that match; `load NUMBER` brings one to the front:")
        if_none, command = tr("None of your games matches."), f"games {filters}"
    elif finished_too:
        heading = tr("Your games; `load NUMBER` brings one to the front:")
        if_none, command = tr("You have no games."), "games all"
    else:
        heading = tr("Your unfinished games; `load NUMBER` brings one to the front:")
        if_none, command = tr("You have no unfinished games."), "games"
    yield heading if listed.games else if_none
    for game in listed.games:
        yield _line(game, game.name and f'"{game.name}"', *_standing(game), game.number == front and tr("in front"))
    if listed.more:
        yield _older(command, listed.games)


def running_games(listed: RunningGames) -> Iterable[Words]:
    games = listed.running_games
    yield (
        tr("Games between two; `watch NUMBER` follows one:") if games else tr("No game between two players is running.")
    )
    yield from (_line(game, None, _PAUSES.get(game.paused)) for game in games)
    yield from (tr("{name} has more games, which `player {name}` lists.", name=name) for name in listed.left_out)
    if listed.more:
        yield _older("watch", games)


def _standing(game: OwnGame) -> Sequence[Words | None]:
    return [
        None if game.steps is None else trn("{steps} step", "{steps} steps", steps=game.steps),
        _PAUSES.get(game.paused) or _TURNS.get(game.my_turn),
        game.date.replace(".??", "") if game.date else tr("begun {day}", day=day_at(game.started_ms)),
        game.outcome and _ending(game.outcome, game.how_it_ended or ""),
    ]


def _ending(outcome: str, phrase: Words) -> Words:
    """As in "1-0 White wins". A phrase such as "ended at level 3" needs no outcome before it, in any language."""
    if isinstance(phrase, Sentence) and phrase.english.startswith(f"{outcome} "):
        return phrase
    return f"{outcome} {after_outcome(outcome, phrase)}"


def _line(game: GameEntry, name: str | None, *more: Words | bool | None) -> str:
    """Both players are named, since a line has no other way to show who has White."""
    is_pair = len(game.players) > 1 and not game.setup.computer
    parts = [name, " - ".join(game.players) if is_pair else game.heading, *game.details, *more]
    return f"  {game.number}  {', '.join(str(part) for part in parts if part)}"


def _older(command: str, games: Sequence[GameEntry]) -> Words:
    return tr("`{command} before {game}` lists older ones.", command=command, game=games[-1].number)
