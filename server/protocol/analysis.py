"""An engine's look back at a game."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from server.play.analysis import Analysis, AnalysisDone, AnalysisFailed, AnalysisProgress, JudgedMove
from server.protocol.caller import Caller
from server.protocol.chess import GamePgn
from server.protocol.game_news import error_fields
from server.protocol.messages import News, Number, Request, news_of
from server.words import Words


class Analysed(Struct, omit_defaults=True):
    analysed: int  # the game
    analysis: Sequence[JudgedMove] | None  # None until it is done, and events then follow
    done: int | None = None  # positions
    total: int | None = None


class Analyse(Request[Analysed], frozen=True):
    game: Number


class ReadAnnotatedPgn(Request[GamePgn], frozen=True):
    game: Number


class AnalysisHandlers:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis

    async def analyse(self, caller: Caller, request: Analyse) -> Analysed:
        found = await self._analysis.analyse(caller.actor, request.game)
        if isinstance(found, AnalysisDone):
            return Analysed(found.game, found.moves)
        return Analysed(found.game, None, found.done, found.total)

    async def read_annotated_pgn(self, caller: Caller, request: ReadAnnotatedPgn) -> GamePgn:
        return GamePgn("\n".join(await self._analysis.annotated_pgn(caller.actor, request.game)) + "\n")


class Analysing(News, tag="analysing"):
    analysed: int
    done: int
    total: int
    analysis: None = None


class AnalysisArrived(News, tag="analysis"):
    analysed: int
    analysis: Sequence[JudgedMove]


class AnalysisGivenUp(News, tag="analysis-failed"):
    analysed: int
    why: Mapping[str, object]
    message: Words  # as in `why`, but with no command to type


@news_of.register
def _progress(event: AnalysisProgress) -> Analysing:
    return Analysing(event.game, event.done, event.total)


@news_of.register
def _done(event: AnalysisDone) -> AnalysisArrived:
    return AnalysisArrived(event.game, event.moves)


@news_of.register
def _failed(event: AnalysisFailed) -> AnalysisGivenUp:
    return AnalysisGivenUp(event.game, error_fields(event.why), event.why.message)
