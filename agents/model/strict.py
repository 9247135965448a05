"""JSON Schemas in the subset that OpenAI's structured outputs enforce."""

from typing import Any

_KEPT = ("type", "enum", "$ref", "minItems", "maxItems", "minimum", "maximum")


def strict_schema(schema: dict[str, Any]) -> dict[str, Any]:
    """Return a schema in which every key is required, and one that was optional may be null."""
    strict = {key: schema[key] for key in _KEPT if key in schema}
    if "const" in schema:
        strict["enum"] = [schema["const"]]
    if "anyOf" in schema:
        strict["anyOf"] = [strict_schema(one) for one in schema["anyOf"]]
    if items := schema.get("items") or schema.get("prefixItems", [None])[0]:
        strict["items"] = strict_schema(items)
    if "properties" in schema:
        required = schema.get("required", ())
        strict["properties"] = {
            key: strict_schema(one) if key in required else _or_null(strict_schema(one))
            for key, one in schema["properties"].items()
        }
        strict |= {"required": list(schema["properties"]), "additionalProperties": False}
    if "$defs" in schema:
        strict["$defs"] = {name: strict_schema(one) for name, one in schema["$defs"].items()}
    return strict


def _or_null(schema: dict[str, Any]) -> dict[str, Any]:
    choices, null = schema.get("anyOf", [schema]), {"type": "null"}
    return {"anyOf": choices if null in choices else [*choices, null]}
