"""From what a player or the server does, other than moving, to the words of its step.

This only decides or refuses, and `Match` then takes the step. `arbitration.py` does the same for an organiser.
"""

from collections.abc import Callable

from server.games.actions import (
    Abort,
    Accept,
    Action,
    ClaimWin,
    Decline,
    End,
    Flag,
    NoShow,
    Offer,
    Propose,
    Resign,
    Resume,
    Wait,
)
from server.games.match.results import BOTH_FORFEIT, FORFEITS, MatchResult
from server.games.match.state import MatchState
from server.games.refusal import Code, Refusal


def words_for(
    action: Action, side: int, now: MatchState, version: int, claimable_draw: Callable[[], MatchResult | None]
) -> str | None:
    """None for an offer that this side has made already. `version` is the game's `MATCH_RULES_VERSION`."""
    if isinstance(action, Accept):
        action = Propose(_one_offer_to(side, action.offer, now))
    match action:
        case Abort() | Propose(Offer.TAKEBACK | Offer.ADJOURN) if now.info.tournament:
            raise Refusal(
                Code.NOT_ALLOWED, "a tournament game cannot be aborted, taken back or adjourned", "tournament-game"
            )
        case NoShow(both):
            return f"noshow {BOTH_FORFEIT if both and not now.plies else FORFEITS[now.turn]}"
        case Propose(Offer.DRAW) if claimable_draw():
            return "draw"
        case Propose(offer):
            return _propose(offer, side, now, version)
        case Decline(offer):
            _offers_to(side, offer, now)
            return f"~decline {side} {offer}" if offer else f"~decline {side}"
        case Resign():
            return f"resign {side}"
        case ClaimWin(only_a_draw):
            _require_no_halt(now)
            return f"{'abandon' if only_a_draw else 'forfeit'} {1 - side}"
        case Abort() if not now.can_abort:
            raise Refusal(
                Code.NOT_ALLOWED,
                "both sides have moved, so it is too late to abort; `resign` gives up",
                "too-late-to-abort",
            )
    return {Abort: "abort", Flag: "flag", Resume: "~resume", Wait: "~wait", End: "end"}[type(action)]


def plies_to_take_back(asker: int, turn: int) -> int:
    """The asker's last move, and the answer to it if there is one."""
    return 2 if asker == turn else 1


def require_running(now: MatchState) -> None:
    _require_no_halt(now)
    if now.adjourned:
        raise Refusal(Code.NOT_ALLOWED, "the game is adjourned until both players have loaded it", "adjourned")


def _require_no_halt(now: MatchState) -> None:
    if now.halted:
        raise Refusal(Code.NOT_ALLOWED, "an organiser has paused the game", "paused")


def _propose(offer: Offer, side: int, now: MatchState, version: int) -> str | None:
    by = now.offers.get(offer)
    if offer is Offer.DRAW:
        _check_draw(now, version, is_agreed=by == 1 - side)
        agreed = "agree"
    elif offer is Offer.TAKEBACK:
        _require_no_halt(now)
        asker = side if by is None else by
        if plies_to_take_back(asker, now.turn) > now.plies:
            raise Refusal(Code.NOT_ALLOWED, "you have made no move to take back", "nothing-to-take-back")
        agreed = f"takeback {asker}"
    else:
        require_running(now)
        agreed = "~adjourn"
    if by == 1 - side or now.info.computer:
        return agreed
    return None if by == side else f"~offer {side} {offer}"


def _check_draw(now: MatchState, version: int, *, is_agreed: bool) -> None:
    if now.info.computer:
        raise Refusal(
            Code.NOT_ALLOWED,
            "the computer plays on, and there is no draw to claim; see `help draw`",
            "no-draw-to-claim",
        )
    if is_agreed and now.info.terms.rated and now.plies < 2 and version > 1:  # FIDE 5.2.3
        raise Refusal(
            Code.NOT_ALLOWED, "a rated game can be agreed drawn only once both sides have moved", "draw-too-early"
        )


def _one_offer_to(side: int, wanted: Offer | None, now: MatchState) -> Offer:
    first, *others = _offers_to(side, wanted, now)
    if others:
        raise Refusal(Code.BAD_ARGUMENT, f"accept which? Say `{'` or `'.join([first, *others])}`")
    return first


def _offers_to(side: int, wanted: Offer | None, now: MatchState) -> list[Offer]:
    """Refuses if there is none."""
    if offers := [offer for offer in now.offers_to(side) if wanted in (None, offer)]:
        return offers
    if wanted:
        raise Refusal(Code.STALE, "that offer is no longer open", "offer-gone")
    raise Refusal(Code.NOT_ALLOWED, "no challenge or offer is open to you; it may have lapsed", "offer-gone")
