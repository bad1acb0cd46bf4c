"""Choosing a language: one's own, or a class's."""

from collections.abc import Sequence

from msgspec import Struct

from server.games.refusal import Code, Refusal, shortened
from server.languages import Languages
from server.play.events import LanguageChanged
from server.play.organising.staff import Staff
from server.play.people.accounts import Accounts
from server.protocol.caller import Caller
from server.protocol.members import Summary
from server.protocol.messages import News, Request, news_of
from server.protocol.session import Session
from server.words import Language, tr


class Offered(Struct):
    code: str
    name: str  # its own for itself


class LanguageList(Struct):
    language: str  # the caller's
    languages: Sequence[Offered]


class ListLanguages(Request[LanguageList], frozen=True):
    pass


class SetLanguage(Request[LanguageList], frozen=True):
    code: str | None


class SetClassLanguage(Request[Summary], frozen=True):
    group: str
    code: str | None


class LanguageNews(News, tag="language"):
    language: str


@news_of.register
def _changed(event: LanguageChanged) -> News:
    return LanguageNews(event.code or "")


class LanguageHandlers:
    def __init__(self, languages: Languages, accounts: Accounts, staff: Staff) -> None:
        self._languages = languages
        self._accounts = accounts
        self._staff = staff

    async def list_languages(self, caller: Session, request: ListLanguages) -> LanguageList:
        return LanguageList(caller.language.code, [Offered(each.code, each.name) for each in self._languages.all])

    async def set_language(self, caller: Session, request: SetLanguage) -> LanguageList:
        code = None if request.code is None else read_language(self._languages, request.code).code
        await self._accounts.set_language(caller.actor, code)
        caller.use_language(caller.actor.language)
        return await self.list_languages(caller, ListLanguages())

    async def set_class_language(self, caller: Caller, request: SetClassLanguage) -> Summary:
        language = None if request.code is None else read_language(self._languages, request.code)
        group = await self._staff.set_language(caller.actor, request.group, language.code if language else None)
        if language is None:
            return Summary(tr("{group} has no language of its own.", group=group.name))
        said = tr("The language of {group}: {language}. Whoever has chosen one for themselves keeps it.")
        return Summary(said.filled(group=group.name, language=language.name))


def read_language(languages: Languages, text: str) -> Language:
    if language := languages.named(text):
        return language
    message = tr('There is no language "{text}". These exist: {languages}.', text=shortened(text), languages=languages)
    raise Refusal(Code.BAD_ARGUMENT, message, "no-such-language", languages=[each.code for each in languages.all])
