"""Refusing what one user asked about another, when one of the two was removed before it was stored."""

from server.play.denials import Denial, Why
from server.store.named_ids import Missing
from server.store.users import User


def require_both(missing: Missing | None, named: User) -> None:
    if missing is Missing.SENDER:
        raise Denial(Why.ACCOUNT_CHANGED)
    if missing is Missing.NAMED:
        raise Denial(Why.NO_SUCH_ID, name=named.name)
