"""The pages and their files. They depend only on the language, so each is made and compressed once for it."""

import gzip
import hashlib
import html
import json
import posixpath
import re
from collections.abc import Callable
from functools import cache, cached_property
from importlib import resources
from string import Template
from urllib.parse import quote

import chess
import chess.svg
from aiohttp import web

from server.languages import Languages
from server.web.readers import language_of
from server.words import Language

_FOLDER = resources.files(__package__)
_TYPES = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}
_FOR_GOOD = "public, max-age=31536000, immutable"
_IMPORT = re.compile(rb'(?:from |import\(?\s*)"(\.[^"]+\.js)"')
# Only these kinds of comment are found without parsing: a whole line, and a block that follows a space or a bracket.
_UNREAD = re.compile(r"^ *//.*|(?<![^\s(\[])/\*(?s:.*?)\*/|^ +", re.MULTILINE)
_WITH_A_COMMAND = re.compile(r"[^.`]*`.*")  # a line from the first sentence that names one to type
# Our own HTML is plain enough for these: the text after a tag, and the attributes that are read out or shown.
_TEXT = re.compile(r"(<[^<>]*>\s*)([^<>$]*[^\W\d_][^<>$]*?)(?=\s*<)")
_WORDED_ATTRIBUTE = re.compile(r'( (?:aria-label|title|placeholder|alt)=")([^"$]+)(?=")')


def translated(markup: str, gettext: Callable[[str], str]) -> str:
    def translate(match: re.Match[str]) -> str:
        if 'translate="no"' in match[1]:
            return match[0]
        return match[1] + html.escape(gettext(" ".join(html.unescape(match[2]).split()))).replace("$", "&#36;")

    return _WORDED_ATTRIBUTE.sub(translate, _TEXT.sub(translate, markup))


def stripped(source: str) -> str:
    """A script or a style sheet less its comments and indents. Each line keeps its number, for a browser's errors."""
    return _UNREAD.sub(lambda match: "\n" * match[0].count("\n"), source)


class Asset:
    def __init__(self, text: str, content_type: str) -> None:
        self.body = text.encode()
        self._content_type = content_type

    @cached_property
    def _compressed(self) -> bytes:
        return gzip.compress(self.body)

    def response(self, request: web.Request, cache_control: str) -> web.Response:
        headers = {"Cache-Control": cache_control, "Vary": "Accept, Accept-Encoding"}
        body = self.body
        if "gzip" in request.headers.get("Accept-Encoding", ""):
            body, headers["Content-Encoding"] = self._compressed, "gzip"
        return web.Response(body=body, headers=headers, content_type=self._content_type, charset="utf-8")


class Assets:
    """A file's address holds a digest of them all, so browsers may keep it for good and never mix two releases."""

    def __init__(self, languages: Languages) -> None:
        self._languages = languages
        self._files = {"pieces.css": Asset(_pieces(), _TYPES["css"])}
        for entry in (_FOLDER / "static").iterdir():
            for file in entry.iterdir() if entry.is_dir() else [entry]:
                if content_type := _TYPES.get(file.name.rpartition(".")[2]):
                    name = f"{entry.name}/{file.name}" if entry.is_dir() else file.name
                    self._files[name] = Asset(stripped(file.read_text("utf-8")), content_type)
        everything = b"".join(self._files[name].body for name in sorted(self._files))
        self.release = hashlib.sha256(everything).hexdigest()[:10]
        self._markup = {
            file.name.removesuffix(".html"): file.read_text("utf-8") for file in (_FOLDER / "pages").iterdir()
        }
        self.page_names = self._markup.keys() - {"layout", "notice"}
        self._page, self._template = cache(self._make_page), cache(self._make_template)

    def page(self, request: web.Request, name: str) -> web.Response:
        return self._page(name, language_of(request)).response(request, "no-cache")

    async def file(self, request: web.Request) -> web.Response:
        if (asset := self._files.get(request.match_info["name"])) is None:
            raise web.HTTPNotFound
        return asset.response(request, _FOR_GOOD if request.match_info["release"] == self.release else "no-store")

    def notice(self, language: Language, heading: str, lines: list[str], onward: str) -> str:
        """A page that needs no script, for a reply or a refusal."""
        text = "\n".join(_WITH_A_COMMAND.sub("", line).strip() for line in lines)
        texts = {"heading": heading, "text": text, "onward": onward, "language": language.code}
        escaped = {name: html.escape(text) for name, text in texts.items()}
        return self._template("notice", language).substitute(escaped, static=f"/static/{self.release}")

    def _make_template(self, name: str, language: Language) -> Template:
        return Template(translated(self._markup[name], language.catalogue.gettext).rstrip())

    def _make_page(self, name: str, language: Language) -> Asset:
        scripts = sorted(self._imported_by(f"{name}/main.js", set()))
        sentences = {key: forms for each in scripts for key, forms in language.scripts.get(each, {}).items()}
        words = json.dumps({"sentences": sentences, "plurals": language.plurals}, ensure_ascii=False)
        buttons = "".join(
            f'<button type="button" lang="{each.code}" translate="no" aria-pressed="{str(each is language).lower()}">'
            f"{html.escape(each.name)}</button>"
            for each in self._languages.all
        )
        page = self._template("layout", language).substitute(
            page=name,
            content=self._template(name, language).substitute(languages=buttons),
            words=words.replace("<", "\\u003c"),
            language=language.code,
            languages=buttons,
            static=f"/static/{self.release}",
        )
        return Asset(page, "text/html")

    def _imported_by(self, script: str, seen: set[str]) -> set[str]:
        """With itself, and all that they import."""
        if script not in seen:
            seen.add(script)
            for name in _IMPORT.findall(self._files[script].body):
                self._imported_by(posixpath.normpath(f"{script}/../{name.decode()}"), seen)
        return seen


def _pieces() -> str:
    rules = []
    for colour in chess.COLORS:
        for kind in chess.PIECE_TYPES:
            picture = quote(chess.svg.piece(chess.Piece(kind, colour)), safe=" =:/;,")
            selector = f".piece.{chess.COLOR_NAMES[colour]}.{chess.piece_name(kind)}"
            rules.append(f'{selector} {{ background-image: url("data:image/svg+xml,{picture}"); }}\n')
    return "".join(rules)
