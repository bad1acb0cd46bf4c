"""Which step it is when a player or the server does something other than move.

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
from server.games.customs import one_of
from server.games.match import steps
from server.games.match.results import BOTH_FORFEIT, FORFEITS, MatchResult
from server.games.match.state import MatchState, Pause
from server.games.refusal import Code, Refusal
from server.words import Words, tr


def step_for(
    action: Action, side: int, now: MatchState, version: int, claimable_draw: Callable[[], MatchResult | None]
) -> str | None:
    """None for an offer that this side has made already. `version` is the game's `MATCH_RULES_VERSION`."""
    if isinstance(action, Accept):
        action = Propose(_one_offer_to(side, action.offer, now))
    match action:
        case Abort() | Propose(Offer.TAKEBACK | Offer.ADJOURN) if now.info.tournament:
            raise _not_allowed(tr("A tournament game cannot be aborted, taken back or adjourned."), "tournament-game")
        case NoShow(both):
            return f"{steps.FORFEIT} {BOTH_FORFEIT if both and not now.plies else FORFEITS[now.turn]}"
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
            _require_no_organisers_pause(now)
            return f"{steps.ABANDONMENT_DRAWN if only_a_draw else steps.ABANDONMENT} {1 - side}"
        case Abort() if not now.can_abort:
            message = tr("Both sides have moved, so it is too late to abort.")
            raise _not_allowed(message, "too-late-to-abort", tr("`resign` gives up."))
    return {Abort: "abort", Flag: "flag", Resume: "~resume", Wait: "~wait", End: "end"}[type(action)]


def plies_to_take_back(asker: int, turn: int) -> int:
    """The asker's last move, and the answer to it if there is one."""
    return 2 if asker == turn else 1


def require_running(now: MatchState) -> None:
    _require_no_organisers_pause(now)
    if Pause.ADJOURNED in now.pauses:
        raise _not_allowed(tr("The game is adjourned until both players have opened it."), "adjourned")


def _require_no_organisers_pause(now: MatchState) -> None:
    if Pause.ORGANISER in now.pauses:
        raise _not_allowed(tr("A teacher or organiser has paused the game."), "paused")


def _propose(offer: Offer, side: int, now: MatchState, version: int) -> str | None:
    by = now.offers.get(offer)
    if offer is Offer.DRAW:
        _check_draw(now, version, is_agreed=by == 1 - side)
        agreed = "agree"
    elif offer is Offer.TAKEBACK:
        _require_no_organisers_pause(now)
        asker = side if by is None else by
        if plies_to_take_back(asker, now.turn) > now.plies:
            raise _not_allowed(tr("You have made no move to take back."), "nothing-to-take-back")
        agreed = f"takeback {asker}"
    else:
        require_running(now)
        agreed = "~adjourn"
    if by == 1 - side or now.info.computer:
        return agreed
    return None if by == side else f"~offer {side} {offer}"


def _check_draw(now: MatchState, version: int, *, is_agreed: bool) -> None:
    if now.info.computer:
        message = tr("There is no draw to claim, and the computer plays on.")
        raise _not_allowed(message, "no-draw-to-claim", tr("`help draw` says when there is one."))
    if is_agreed and now.info.terms.rated and now.plies < 2 and version > 1:  # FIDE 5.2.3
        raise _not_allowed(tr("A rated game can be agreed drawn only once both sides have moved."), "draw-too-early")


def _one_offer_to(side: int, wanted: Offer | None, now: MatchState) -> Offer:
    first, *others = _offers_to(side, wanted, now)
    if others:
        advice = tr("Accept one with its own word: {words}.", words=one_of(f"`{each}`" for each in (first, *others)))
        raise Refusal(Code.BAD_ARGUMENT, tr("More than one offer is open."), "which-offer", advice=advice)
    return first


def _offers_to(side: int, wanted: Offer | None, now: MatchState) -> list[Offer]:
    """Refuses if there is none."""
    if offers := [offer for offer in now.offers_to(side) if wanted in (None, offer)]:
        return offers
    if wanted:
        raise Refusal(Code.STALE, tr("That offer is no longer open."), "offer-gone")
    raise _not_allowed(tr("No challenge or offer is open to you. It may have lapsed."), "offer-gone")


def _not_allowed(message: Words, reason: str, advice: Words = "") -> Refusal:
    return Refusal(Code.NOT_ALLOWED, message, reason, advice=advice)
