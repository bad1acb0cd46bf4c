"""The table of handlers. A handler is a public method that takes a `Caller` and a request, and returns its reply."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from typing import Any, get_type_hints

from server.play.people.limits import AdmissionControl
from server.protocol.caller import Caller
from server.protocol.messages import R, Request

Handler = Callable[[Caller, Any], Awaitable[Any]]


class Handlers:
    def __init__(self, areas: Iterable[object], admission: AdmissionControl) -> None:
        self._admission = admission
        self.table: Mapping[type[Request[Any]], Handler] = dict(pair for area in areas for pair in _handlers_of(area))

    def dispatch(self, caller: Caller, request: Request[R]) -> Awaitable[R]:
        if not (request.is_urgent or caller.is_on_the_clock):
            self._admission.admit_reads()
        return self.table[type(request)](caller, request)


def _handlers_of(area: object) -> Iterable[tuple[type[Request[Any]], Handler]]:
    for name, method in vars(type(area)).items():
        if not name.startswith("_") and callable(method) and (request := get_type_hints(method).get("request")):
            yield request, getattr(area, name)
