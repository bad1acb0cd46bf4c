"""Challenges and seeks as lines."""

from collections.abc import Iterable

from server.console.notifications import lines_of
from server.play import events
from server.protocol import lobby
from server.protocol.lobby import ChallengeDeclined, Challenges, ChallengesClosed, Invitation, Posted, Seeks
from server.words import Words, joined, tr


def received(listed: Challenges, *if_none: Words) -> Iterable[Words]:
    yield from map(_to_answer, listed.challenges)
    if listed.challenges_after:
        yield tr("`challenges after {id}` lists more challenges.", id=listed.challenges_after)
    elif not listed.challenges:
        yield from if_none


def seeks(listed: Seeks, *if_none: Words) -> Iterable[Words]:
    for each in listed.seeks:
        yield tr("{name} seeks a game: {terms}. `accept {name}` takes it.", name=each.sender, terms=each.terms)
    if listed.seeks_after:
        yield tr("`seeks after {id}` lists more seeks.", id=listed.seeks_after)
    elif not listed.seeks:
        yield from if_none


def sent(invitation: Invitation) -> Words:
    if invitation.to:
        return tr("You challenge {name}: {terms}.", name=invitation.to, terms=invitation.terms)
    return tr("You seek a game: {terms}.", terms=invitation.terms)


def posted(done: Posted) -> Iterable[Words]:
    name, terms = done.posted.to, done.posted.terms
    said = [sent(done.posted)]
    if done.posted.rematch_of:
        said = [tr("You offer {name} a rematch: {terms}.", name=name, terms=terms)]
    if done.opponent_away:
        said.append(tr("{name} is away, and sees it at login.", name=name))
    if not name:
        said.append(tr("It stands for 30 minutes, or until `cancel`."))
    yield joined(" ", said)
    if done.replaces and name:
        yield tr("This replaces your earlier challenge to {name}: {terms}.", name=name, terms=done.replaced_terms)
    elif done.replaces:
        yield tr("This replaces your earlier seek: {terms}.", terms=done.replaced_terms)


def withdrawn(done: ChallengesClosed) -> Iterable[Words]:
    for each in done.closed:
        yield tr("Your challenge to {name} is withdrawn.", name=each.to) if each.to else tr("Your seek is withdrawn.")


def _to_answer(invitation: Invitation) -> Words:
    return (
        tr("{name} offers a rematch: {terms}. Say `accept {name}` or `decline {name}`.")
        if invitation.rematch_of
        else tr("{name} challenges you: {terms}. Say `accept {name}` or `decline {name}`.")
    ).filled(name=invitation.sender, terms=invitation.terms)


@lines_of.register
def _opened(event: events.ChallengeOpened) -> Iterable[Words]:
    news = lobby.challenged(event)
    yield _to_answer(news.challenge)
    if news.replaces:
        yield tr("This replaces their earlier one: {terms}.", terms=news.replaced_terms)


@lines_of.register
def _closed(event: events.ChallengeClosed) -> Iterable[Words]:
    if isinstance(news := lobby.challenge_closed(event), ChallengeDeclined):
        yield tr("{name} declines your challenge.", name=news.by)
    else:
        yield tr("{name} withdraws the challenge.", name=news.by)
