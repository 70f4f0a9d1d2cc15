"""The HTTP API's root, and its errors: each has a `detail` that says what to do."""

from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse
from ninja import NinjaAPI, Schema, Swagger
from ninja.errors import AuthenticationError, ValidationError
from ninja.openapi.schema import OpenAPISchema

from chat.api.access import NO_TOKEN, BearerTokenAuth
from chat.api.agui_input import INPUT_COMPONENTS
from chat.api.limits import describe_limit
from chat.api.tool_schemas import tool_paths
from chat.runs.refusal import RequestRejected
from chat.tools.calls import MAX_MISTAKES
from fpldata.outages import OUTAGE_ERRORS, RETRY_AFTER_SECONDS, Outage


class ErrorResponse(Schema):
    detail: str


PROBLEMS = frozenset({400, 401, 404, 409, 413, 422, 429, 503})


class Api(NinjaAPI):
    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        schema = super().get_openapi_schema(**options)
        paths, components = tool_paths(schema["paths"].pop("/api/tools/{name}")["post"])
        schema["paths"] |= paths
        schema["components"]["schemas"] |= components | INPUT_COMPONENTS
        return schema


api = Api(
    title="FPL Chat",
    description="Money is in millions. `code` is FPL's stable player code.",
    auth=BearerTokenAuth(),
    urls_namespace="api",
    openapi_url="/api/openapi.json",
    docs_url="/api/docs",
    # Swagger would otherwise send the schema's address to its makers' validator, and its deep
    # links are links inside buttons, which screen readers cannot tell apart.
    docs=Swagger(settings={"validatorUrl": None, "deepLinking": False}),
)


def error_response(detail: str, status: int, retry_seconds: int | None = None) -> HttpResponse:
    headers = {"Retry-After": str(retry_seconds)} if retry_seconds else {}
    return JsonResponse({"detail": detail}, status=status, headers=headers)


@api.exception_handler(RequestRejected)
def refused(request: HttpRequest, error: RequestRejected) -> HttpResponse:
    return error_response(str(error), error.status, error.retry_seconds)


@api.exception_handler(AuthenticationError)
def unknown_token(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    return JsonResponse({"detail": NO_TOKEN}, status=401, headers={"WWW-Authenticate": "Bearer"})


@api.exception_handler(ValidationError)
def invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    def field(location: tuple[object, ...]) -> str:
        # A body's location starts with "body" and the name of the view's parameter.
        return ".".join(map(str, location[2 if location[0] == "body" else 1 :])) or "body"

    mistakes = (f"{field(e['loc'])}: {e['msg']}." for e in error.errors[:MAX_MISTAKES])
    return error_response(" ".join(mistakes), 422)


@api.exception_handler(RequestDataTooBig)
def too_big(request: HttpRequest, error: RequestDataTooBig) -> HttpResponse:
    return error_response(describe_limit(settings.DATA_UPLOAD_MAX_MEMORY_SIZE), 413)


def unavailable(request: HttpRequest, error: Any) -> HttpResponse:
    return error_response(Outage.of(error).message, 503, RETRY_AFTER_SECONDS)


for error_class in OUTAGE_ERRORS:
    api.add_exception_handler(error_class, unavailable)
