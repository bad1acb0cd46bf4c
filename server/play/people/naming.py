"""Refusing what one user asked about another, when one of the two was removed before it was stored."""

from server.play.reasons import Reason
from server.store.named_ids import Missing
from server.store.users import User


def require_both(missing: Missing | None, named: User) -> None:
    if missing is Missing.SENDER:
        raise Reason.ACCOUNT_CHANGED.refusal()
    if missing is Missing.NAMED:
        raise Reason.NO_SUCH_ID.refusal(name=named.name)
