"""The web app's addresses."""

import re
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from rollwright.sheets.html import TEMPLATES, theme_css
from rollwright.web import builder, campaign, character, roller, rules
from rollwright.web.folder import Folder
from rollwright.web.guard import Guard
from rollwright.web.shelf import Shelf
from rollwright.web.visit import Visit, endpoint, refused


def start(visit: Visit) -> Response:
    return visit.page("start.html", broken=visit.shelf.stock().broken)


def sheet_style(visit: Visit) -> Response:
    """The sheets' styles with the games' colours, which the security policy bars from a page."""
    themes = re.findall(r"c(?:-[0-9a-f]{6}){3}", visit["themes"])
    css = (TEMPLATES / "sheet.css").read_text(encoding="utf-8") + theme_css(themes)
    return Response(css, media_type="text/css")


_PAGES = {
    "/": start,
    "/sheet.css": sheet_style,
    "/build/{game}": builder.page,
    "/roll/{game}": roller.page,
    "/gang/{game}": campaign.gang,
    "/rules/{game}": rules.page,
    "/odds/{game}": rules.odds,
    "/campaign": campaign.page,
    "/character/{file}": character.page,
}


def create_app(folder: Path, token: str | None = None) -> Starlette:
    """The app for a campaign folder. With a token, only those who have it are let in."""
    app = Starlette(
        routes=[
            *(
                Route(path, endpoint(page), methods=["GET", "POST"])
                for path, page in _PAGES.items()
            ),
            Mount("/static", StaticFiles(directory=Path(__file__).parent / "static")),
        ],
        middleware=[Middleware(Guard, token=token)],
        exception_handlers={HTTPException: refused},
    )
    app.state.folder = Folder(folder)
    app.state.shelf = Shelf(app.state.folder)
    return app
