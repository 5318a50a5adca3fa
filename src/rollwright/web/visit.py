"""One request, as a page's handler sees it, and the ways to answer it."""

from collections.abc import Awaitable, Callable, Iterable
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import ImmutableMultiDict, UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from rollwright import limits
from rollwright.campaign.folders import file_stem
from rollwright.character import Character
from rollwright.creation.game import Game
from rollwright.errors import InvalidError, RollwrightError
from rollwright.rules.schema import Look
from rollwright.sheets import formats
from rollwright.sheets.html import environment, theme
from rollwright.web.folder import Folder
from rollwright.web.shelf import Shelf
from rollwright.words import look_up, whole_number

Fields = ImmutableMultiDict[str, str]

_TEMPLATES = Path(__file__).parent / "templates"

# What the download menus offer: a label, the format, and its settings.
DOWNLOADS = {
    "pdf": ("PDF sheet (A4)", "pdf", formats.Settings()),
    "pdf-letter": ("PDF sheet (Letter)", "pdf", formats.Settings(paper="letter")),
    "cards": ("PDF cards (A4)", "pdf", formats.Settings(cards=True)),
    "cards-letter": ("PDF cards (Letter)", "pdf", formats.Settings(cards=True, paper="letter")),
    "html": ("Web page", "html", formats.Settings()),
    "markdown": ("Markdown", "markdown", formats.Settings()),
    "text": ("Plain text", "text", formats.Settings()),
    "statblock": ("Stat block", "statblock", formats.Settings()),
    "csv": ("Spreadsheet (CSV)", "csv", formats.Settings()),
    "json": ("Rollwright file (JSON)", "json", formats.Settings()),
    "jsonl": ("JSON lines", "jsonl", formats.Settings()),
    "foundry": ("Foundry VTT actor", "foundry", formats.Settings()),
}


class Visit:
    def __init__(self, request: Request) -> None:
        self.folder: Folder = request.app.state.folder
        self.shelf: Shelf = request.app.state.shelf
        self.path: dict[str, str] = request.path_params
        self.posted = request.method == "POST"
        self.fields = Fields(request.query_params.multi_items())
        self.upload: tuple[str, bytes] | None = None

    def __getitem__(self, name: str) -> str:
        return self.fields.get(name, "").strip()

    def number(self, name: str, label: str) -> int:
        number = whole_number(self[name])
        if number is None:
            raise InvalidError(f"{label} should be a whole number, not '{self[name]}'.")
        return number

    @property
    def game(self) -> Game:
        return self.shelf.game(self.path["game"])

    def page(
        self,
        template: str,
        error: RollwrightError | None = None,
        *,
        look: Look | None = None,
        status: int = 400,
        **context: Any,
    ) -> Response:
        """A page. With an error, it shows that, and its forms keep what was typed."""
        stock = self.shelf.stock() if self.folder.path.is_dir() else None
        key = self.path.get("game", "")
        game = stock.games.get(key) if stock else None
        look = look or (game.rules.sheet if game else Look())
        games = stock.games if stock else {}
        themes = {theme(look), *(theme(each.rules.sheet) for each in games.values())}
        text = (
            environment(_TEMPLATES)
            .get_template(template)
            .render(
                error=error
                and [self.folder.briefly(line) for line in (error.summary, *error.details)],
                typed=self.fields if error else {},
                campaign=self.folder.path.name,
                folder_problems=stock.problems if stock else [],
                games=games,
                game=game,
                key=key,
                look=look,
                themes=",".join(sorted(themes)),
                downloads={id: label for id, (label, _, _) in DOWNLOADS.items()},
                url=url,
                **context,
            )
        )
        return HTMLResponse(text.encode(errors="replace"), status if error else 200)


def url(*segments: str, query: Iterable[tuple[str, str]] = ()) -> str:
    path = "/" + "/".join(quote(segment, safe="", errors="replace") for segment in segments)
    return f"{path}?{text}" if (text := urlencode(list(query), safe=":,/")) else path


def redirect(*segments: str, query: Iterable[tuple[str, str]] = ()) -> Response:
    return RedirectResponse(url(*segments, query=query), 303)


def download(characters: list[Character], choice: str) -> Response:
    _, format, settings = look_up("download", choice, DOWNLOADS)[1]
    many = len(characters) > 1
    content = b"".join(formats.render(characters, format, settings._replace(many=many)))
    name = ("characters" if many else file_stem(characters[0].name)) + formats.FORMATS[
        format
    ].endings[0]
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
    return Response(content, headers=headers, media_type=formats.FORMATS[format].media_type)


def endpoint(handler: Callable[[Visit], Response]) -> Callable[[Request], Awaitable[Response]]:
    """Runs a handler in a thread, so that a slow one holds up no other, and shows its errors."""

    def answer(visit: Visit) -> Response:
        try:
            return handler(visit)
        except RollwrightError as error:
            return visit.page("problem.html", error)
        except OSError as error:
            return visit.page(
                "problem.html", InvalidError(f"The folder cannot be used: {error.strerror}.")
            )

    async def respond(request: Request) -> Response:
        visit = Visit(request)
        if visit.posted:
            await _read_form(request, visit)
        return await run_in_threadpool(answer, visit)

    return respond


async def _read_form(request: Request, visit: Visit) -> None:
    async with request.form(max_files=1, max_fields=limits.ROSTER_ROWS) as form:
        fields = []
        for name, value in form.multi_items():
            if isinstance(value, UploadFile):
                visit.upload = (value.filename or "", await value.read())
            else:
                fields.append((name, value))
    visit.fields = Fields(fields)


def refused(request: Request, error: Exception) -> Response:
    """The page for a wrong address or an unreadable form."""
    assert isinstance(error, HTTPException)
    text = "There is no page at this address." if error.status_code == 404 else error.detail
    return Visit(request).page("problem.html", InvalidError(text), status=error.status_code)
