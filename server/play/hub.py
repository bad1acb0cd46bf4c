"""The event hub: subscriptions by game, by user or by list, and listeners by type of event.

Delivery is synchronous. When `publish` returns, every subscriber here has the event, so a later reply cannot
overtake it.
"""

import logging
from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeVar

from server.play.events import Changed, Event, SharedEvent, Topic
from server.play.peers import Peers

E = TypeVar("E", bound=Event)

log = logging.getLogger(__name__)


class Sink(Protocol):
    def hear(self, event: Event) -> None:
        """It may subscribe and unsubscribe, but not wait."""


class Subscription:
    __slots__ = ("owner", "side", "sink", "topic")

    def __init__(self, topic: Topic, sink: Sink, owner: object, side: int | None = None) -> None:
        self.topic = topic
        self.sink: Sink | None = sink  # None once it has ended
        self.owner = owner
        self.side = side


class Hub:
    def __init__(self, peers: Peers) -> None:
        self._peers = peers
        self._subscriptions: dict[Topic, list[Subscription]] = {}
        self._listeners: dict[type[Event], list[Callable[[Any], None]]] = {}

    def subscribe(self, subscription: Subscription) -> None:
        self._subscriptions.setdefault(subscription.topic, []).append(subscription)

    def unsubscribe(self, subscription: Subscription) -> None:
        if subscription.sink is not None:
            subscription.sink = None
            (others := self._subscriptions[subscription.topic]).remove(subscription)
            if not others:
                del self._subscriptions[subscription.topic]

    def subscriptions(self, topic: Topic) -> Sequence[Subscription]:
        return tuple(self._subscriptions.get(topic, ()))

    def lists(self) -> Sequence[str]:
        """The topics from `topics.py` that have subscribers here."""
        return [topic for topic in self._subscriptions if isinstance(topic, str) and topic.startswith("#")]

    def listen(self, kind: type[E], listener: Callable[[E], None]) -> None:
        """This is how a service hears from those below it. Listeners hear before any subscriber does."""
        self._listeners.setdefault(kind, []).append(listener)

    def notify(self, event: Event) -> None:
        """Tell only the listeners."""
        for listener in self._listeners.get(type(event), ()):
            listener(event)

    def publish(self, topic: Topic, event: Event, but: object = None) -> None:
        """Deliver it on this server. `but` is the owner of subscriptions to pass over: an actor, who has the reply."""
        if type(event) in self._listeners:
            self.notify(event)
        for each in (*self._subscriptions.get(topic, ()),):  # a copy, since sinks may unsubscribe
            if each.owner is not but and each.sink is not None and event.reaches(each.side):
                try:
                    each.sink.hear(event)
                except Exception:  # the step is stored, so the actor and the others must still hear of it
                    log.exception("a subscriber failed")

    def changed(self, topic: str) -> None:
        """Call this once the change is stored. It is cheap, reaches every server, and never fails."""
        self.publish(topic, Changed())
        self._peers.changed(topic)

    async def broadcast(self, topic: Topic, event: SharedEvent, but: object = None) -> None:
        """Publish it on every server."""
        self.publish(topic, event, but)
        await self._peers.send(topic, event)
