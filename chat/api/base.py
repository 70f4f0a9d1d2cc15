"""The HTTP API's root, and its errors: each has a `detail` that says what to do."""

from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from ninja import NinjaAPI, Schema, Swagger
from ninja.errors import AuthenticationError, ValidationError
from ninja.openapi.schema import OpenAPISchema

from chat.api.access import DATABASE_DOWN, NO_TOKEN, BearerTokenAuth
from chat.api.tool_schemas import tool_paths
from chat.runs.refusal import RequestRejected


class ErrorResponse(Schema):
    detail: str


PROBLEMS = frozenset({400, 401, 404, 409, 413, 422, 429, 503})


class Api(NinjaAPI):
    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        schema = super().get_openapi_schema(**options)
        paths, components = tool_paths(schema["paths"].pop("/api/tools/{name}")["post"])
        schema["paths"] |= paths
        schema["components"]["schemas"] |= components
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


def problem(detail: str, status: int, **headers: str) -> HttpResponse:
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return JsonResponse({"detail": detail}, status=status, headers=named)


@api.exception_handler(RequestRejected)
def refused(request: HttpRequest, error: RequestRejected) -> HttpResponse:
    headers = {"Retry_After": str(error.retry_seconds)} if error.retry_seconds else {}
    return problem(str(error), error.status, **headers)


@api.exception_handler(AuthenticationError)
def unknown_token(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    return problem(NO_TOKEN, 401, WWW_Authenticate="Bearer")


@api.exception_handler(ValidationError)
def invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    def field(location: tuple[object, ...]) -> str:
        # A body's location starts with "body" and the name of the view's parameter.
        return ".".join(map(str, location[2 if location[0] == "body" else 1 :])) or "body"

    return problem(" ".join(f"{field(e['loc'])}: {e['msg']}." for e in error.errors[:5]), 422)


@api.exception_handler(RequestDataTooBig)
def too_big(request: HttpRequest, error: RequestDataTooBig) -> HttpResponse:
    return problem("The request's body is over 2.5 MB.", 413)


@api.exception_handler(OperationalError)
def database_down(request: HttpRequest, error: OperationalError) -> HttpResponse:
    return problem(DATABASE_DOWN, 503, Retry_After="5")
