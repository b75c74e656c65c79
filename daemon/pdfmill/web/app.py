"""The routes as one application, and its OpenAPI description."""

import functools
from typing import Any, NoReturn

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.openapi.utils import get_openapi
from starlette.exceptions import HTTPException
from starlette.routing import Route

from pdfmill.web.refusals import RefusalError, may_refuse, wrong_values
from pdfmill.web.routes import changes, documents, monitoring, page, results, search, uploads
from pdfmill.web.routes.parameters import admit
from pdfmill.web.schemas import Error

_ROUTERS = [
    module.router for module in (uploads, documents, results, search, changes, monitoring, page)
]
_KEY = "Needed if PDFMILL_HTTP_KEY or any [keys.NAME] is set."
_SECURITY = {
    "key": {"type": "apiKey", "in": "header", "name": "X-Api-Key", "description": _KEY},
    "bearer": {"type": "http", "scheme": "bearer", "description": _KEY},
}


@functools.cache
def application() -> FastAPI:
    """It holds no state: each request brings the `Backend`, and must have passed the `Guard`."""
    app = FastAPI(
        openapi_url=None,
        redirect_slashes=False,
        dependencies=[Depends(admit)],
        responses=may_refuse("unauthorized", "forbidden", "unavailable"),
        generate_unique_id_function=lambda route: _camel_case(route.name),
        exception_handlers=dict.fromkeys(
            (HTTPException, RequestValidationError, Exception), _pass_to_guard
        ),
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    for router in _ROUTERS:
        app.include_router(router)
    app.get("/v1/openapi.json", summary="This description")(openapi)
    return app


async def openapi() -> dict[str, Any]:
    return description()


@functools.cache
def description() -> dict[str, Any]:
    described = get_openapi(
        title="pdfmill",
        version="1",
        description="Upload a document, and read its Markdown. Answers may gain fields, so ignore "
        "those that you do not know.",
        license_info={"name": "MIT", "identifier": "MIT"},
        routes=application().routes,
    )
    # FastAPI describes its own 422 for a wrong parameter, which pdfmill answers with 400.
    for operation in (each for path in described["paths"].values() for each in path.values()):
        if "HTTPValidationError" in str(operation["responses"].get("422")):
            del operation["responses"]["422"]
    for name in ("HTTPValidationError", "ValidationError"):
        described["components"]["schemas"].pop(name, None)
    described["components"]["schemas"]["Error"] = Error.model_json_schema()
    described["components"]["securitySchemes"] = _SECURITY
    return described | {"security": [{scheme: []} for scheme in _SECURITY]}


async def _pass_to_guard(request: Request, error: Exception) -> NoReturn:
    """The guard sends every refusal, so that all have one form."""
    match error:
        case RequestValidationError():
            raise wrong_values(list(error.errors())) from None
        case HTTPException(status_code=405):
            refusal = RefusalError("method_not_allowed", "See the Allow header.")
            refusal.response.headers["Allow"] = ", ".join(_methods_of(request.scope["path"]))
            raise refusal
        case HTTPException():
            raise RefusalError("not_found", "No such route. See /v1/openapi.json.")
    raise error


def _methods_of(path: str) -> list[str]:
    """Of all the routes at this path. FastAPI would name only those of the first."""
    routes = (route for router in _ROUTERS for route in router.routes if isinstance(route, Route))
    methods = {m for route in routes if route.path_regex.match(path) for m in route.methods or ()}
    methods = methods or {"GET"}
    return sorted(methods | {"HEAD"} if "GET" in methods else methods)


def _camel_case(name: str) -> str:
    first, *others = name.split("_")
    return first + "".join(map(str.title, others))
