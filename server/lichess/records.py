"""Which games an export asks for, and in what form."""

from collections.abc import Collection
from typing import NamedTuple, Self

from aiohttp import web

from server.games.match.results import NAME_OF_SIDE
from server.games.match.terms import Terms
from server.games.text import printable
from server.lichess import terms
from server.lichess.answers import bad
from server.lichess.games import Seen
from server.lichess.parameters import Parameters, read_choice
from server.play.people.accounts import read_user
from server.play.player_lists import Selection

_NOT_SERVED = ("evals", "accuracy", "opening", "division", "literate", "withBookmarked")
_ONLY_IN_JSON = ("pgnInJson", "lastFen")
OF_A_FORM = ("moves", "tags", "clocks", *_ONLY_IN_JSON, *_NOT_SERVED)
OF_A_FILTER = ("since", "until", "vs", "rated", "perfType", "color", "analysed", "ongoing", "finished", "sort")


class Form(NamedTuple):
    is_json: bool
    moves: bool
    tags: bool
    clocks: bool | None  # unless they are asked for or declined, PGN has them and JSON does not
    pgn_in_json: bool
    last_fen: bool

    @classmethod
    def read(cls, request: web.Request, given: Parameters) -> Self:
        given.refuse_if_true(_NOT_SERVED)
        is_json = "json" in request.headers.get("Accept", "")
        for name in _ONLY_IN_JSON:
            if given.truth(name) and not is_json:
                raise bad(f"{name} needs an Accept header that asks for JSON")
        moves, tags = (given.truth(name) is not False for name in ("moves", "tags"))
        pgn_in_json, last_fen = (bool(given.truth(name)) for name in _ONLY_IN_JSON)
        return cls(is_json, moves, tags, given.truth("clocks"), pgn_in_json, last_fen)

    def pgn(self, game: Seen) -> str:
        tags, _, moves = "\n".join(game.details["pgn"]).partition("\n\n")
        movetext = moves if self.moves else moves.split()[-1]  # PGN ends with the result in any case
        return f"{tags}\n\n{movetext}\n" if self.tags else f"{movetext}\n"

    def fields(self, game: Seen) -> dict[str, object]:
        """Those of the JSON form that depend on the parameters."""
        details = game.details
        return {
            **({"moves": " ".join(details["san"])} if self.moves else {}),
            **({"clocks": details["left_cs"]} if self.clocks and game.match.clocks else {}),
            **({"lastFen": details["fen"]} if self.last_fen else {}),
            **({"pgn": self.pgn(game)} if self.pgn_in_json else {}),
        }


class Filter(NamedTuple):
    selection: Selection  # what the database can tell
    rated: bool | None
    perfs: Collection[str]

    @classmethod
    def read(cls, given: Parameters) -> Self:
        since, until = given.count("since"), given.count("until")
        finished = given.truth("finished") is not False
        ongoing = given.truth("ongoing") if given.word("ongoing") else not finished
        colour, opponent = given.choice("color", NAME_OF_SIDE), printable(given.word("vs"))
        selection = Selection(
            started_ms=range(since or 0, (2**53 if until is None else until) + 1),
            finished=[state for state, is_wanted in ((True, finished), (False, ongoing)) if is_wanted],
            opponent=read_user(opponent).id if opponent else None,
            side=NAME_OF_SIDE.index(colour) if colour else None,
            analysed=given.truth("analysed"),
            oldest_first=given.choice("sort", ("dateDesc", "dateAsc")) == "dateAsc",
        )
        perfs = [
            read_choice(each, "perfType", terms.PERFS) for each in given.word("perfType").replace(",", " ").split()
        ]
        return cls(selection, given.truth("rated"), perfs or terms.PERFS)

    def admits(self, played: Terms) -> bool:
        return terms.is_served(played) and self.rated in (None, played.rated) and terms.perf(played) in self.perfs
