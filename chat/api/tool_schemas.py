"""One route serves every tool. In OpenAPI it appears once for each, with its own types."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, models_json_schema
from pydantic_core import core_schema

from chat.tools.registry import Json, all_tools


class ResultSchemaGenerator(GenerateJsonSchema):
    """Results as programs get them: with no `card` fields, and without those that are None."""

    def model_fields_schema(self, schema: core_schema.ModelFieldsSchema) -> JsonSchemaValue:
        fields = {name: field for name, field in schema["fields"].items() if name != "card"}
        return super().model_fields_schema({**schema, "fields": fields})

    def field_is_required(self, field: Any, total: bool) -> bool:
        schema = field["schema"]
        while schema["type"] == "function-after":  # A validator's wrapping.
            schema = schema["schema"]
        omitted = self.mode == "serialization" and schema["type"] == "nullable"
        return not omitted and super().field_is_required(field, total)

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        described = super().model_schema(schema)
        if self.mode == "serialization":  # `data_age` is added, and later versions add more.
            described.pop("additionalProperties", None)
        return described


def tool_paths(operation: Json) -> tuple[Json, Json]:
    """OpenAPI paths for the tools, patterned on the route's own, and the schemas they refer to."""
    tools = all_tools().values()
    references, definitions = models_json_schema(
        [(tool.arguments, "validation") for tool in tools]
        + [(tool.result, "serialization") for tool in tools],
        ref_template="#/components/schemas/{model}",
        schema_generator=ResultSchemaGenerator,
    )
    paths = {}
    for tool in tools:
        result = as_json(references[tool.result, "serialization"])
        own = {
            "operationId": tool.name,
            "summary": tool.name,
            "description": tool.description,
            "parameters": [p for p in operation["parameters"] if p["in"] != "path"],
            "requestBody": as_json(references[tool.arguments, "validation"]),
            "responses": operation["responses"] | {200: result | {"description": "The result."}},
        }
        paths[f"/api/tools/{tool.name}"] = {"post": operation | own}
    return paths, definitions["$defs"]


def as_json(schema: Json) -> Json:
    return {"content": {"application/json": {"schema": schema}}}
