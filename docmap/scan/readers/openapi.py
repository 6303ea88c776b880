"""OpenAPI and Swagger: a section for each operation and each schema.

A `$ref` to a schema is only named. Examples are left out, since that is where credentials stand.
"""

from urllib.parse import unquote

from docmap.errors import NotADocError
from docmap.scan.builder import Builder
from docmap.scan.document import Document
from docmap.scan.markdown.inline import InlineReader
from docmap.scan.readers.structured import SECRET_NAME, SpecWriter, load_tree, public_address
from docmap.tree import Node

_METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")
_COMBINERS = {"allOf": " and ", "oneOf": " or ", "anyOf": " or "}
_BOUNDS = {
    "minimum": "min", "maximum": "max", "minLength": "min length", "maxLength": "max length",
    "maxItems": "max items", "pattern": "pattern",
}  # fmt: skip
_MAX_FIELD_DEPTH = 4
_MAX_ENUM = 40


def read(path: str, text: str) -> Document:
    spec = load_tree(path, text)
    version = spec.get("openapi").scalar or spec.get("swagger").scalar
    if not (version and {"info", "paths", "components"} & spec.pairs.keys()):
        raise NotADocError
    builder = Builder(path)
    _Reader(spec, builder).read()
    return builder.finish()


class _Reader:
    def __init__(self, spec: Node, builder: Builder) -> None:
        self._spec = spec
        self._builder = builder
        self._writer = SpecWriter(builder)

    def read(self) -> None:
        """In the order of the file, so that lines only rise."""
        metadata, info = self._builder.metadata, self._spec.get("info")
        metadata.title = info.get("title").scalar
        opening = info.get("description").scalar.strip().partition("\n\n")[0]
        if not opening or opening.startswith("#"):
            opening = f"The operations and schemas of {metadata.title or 'an API'}."
        metadata.description = " ".join(InlineReader(Builder(""), {}).plain(opening, 1).split())
        for key, node in self._spec.pairs.items():
            if key == "info":
                self._info(node)
            elif key in ("paths", "webhooks", "x-webhooks"):
                for route, operations in node.pairs.items():
                    self._route(route, operations)
            elif key == "components":
                for kind, named in node.pairs.items():
                    self._components(kind, named)
            elif key == "tags":
                for tag in node.elements:
                    self._tag(tag)
            else:
                self._components(key, node)  # Swagger 2 has them at the top

    def _components(self, kind: str, named: Node) -> None:
        if kind in ("schemas", "definitions"):
            for name, schema in named.pairs.items():
                self._schema(name, schema)
        elif kind in ("securitySchemes", "securityDefinitions") and named.pairs:
            self._writer.section(2, "Authentication", "authentication", named.line, named.end_line)
            for name, scheme in named.pairs.items():
                facts = [scheme.get(key).scalar for key in ("type", "scheme", "in", "name")]
                facts += scheme.get("flows").pairs
                self._writer.item(name, facts, scheme.get("description").scalar, scheme.line)

    def _info(self, info: Node) -> None:
        title = info.get("title").scalar or "API"
        self._writer.section(1, title, title, info.line, info.end_line)
        self._writer.description(info.get("description"))
        servers = [server.get("url").scalar for server in self._spec.get("servers").elements]
        servers.append(self._spec.get("host").scalar + self._spec.get("basePath").scalar)
        self._fact("Version", [info.get("version").scalar], info.line)
        self._fact("Base URL", list(map(public_address, servers)), info.line)

    def _tag(self, tag: Node) -> None:
        """A tag gets a section only if it has more to say than its name does."""
        if len(tag.get("description").scalar) > 40:
            name = tag.get("name").scalar
            self._writer.section(2, name, f"tag {name}", tag.line, tag.end_line)
            self._writer.description(tag.get("description"))

    def _route(self, route: str, operations: Node) -> None:
        if target := operations.get("$ref").scalar:
            self._writer.section(2, route, route, operations.line, operations.end_line)
            self._fact("Defined in", [public_address(target) or target], operations.line)
        for method, operation in operations.pairs.items():
            if method in _METHODS:
                self._operation(f"{method.upper()} {route}", operation, operations)

    def _operation(self, name: str, operation: Node, route: Node) -> None:
        title = f"{name} {operation.get('summary').scalar}"
        if operation.get("deprecated").scalar == "true":
            title += " (deprecated)"
        line = operation.line
        row = self._writer.section(2, title, name, line, operation.end_line)
        if operation_id := operation.get("operationId").scalar:
            self._builder.anchor(row, operation_id)
        self._writer.description(operation.get("description"))
        self._fact("Defined in", [operation.get("$ref").scalar], line)
        self._fact("operationId", [operation_id], line)
        self._fact("Tags", [tag.scalar for tag in operation.get("tags").elements], line)
        self._fact(
            "Auth", [n for way in operation.get("security").elements for n in way.pairs], line
        )
        shared, own = route.get("parameters").elements, operation.get("parameters").elements
        if shared or own:
            self._writer.line("Parameters:", own[0].line if own else line)
        for parameter in shared:
            self._parameter(self._resolved(parameter), line)
        for parameter in own:
            self._parameter(self._resolved(parameter), parameter.line)
        if (body := operation.get("requestBody")).pairs:
            self._writer.line("Request:", body.line)
            self._payload("body", body)
        if (responses := operation.get("responses")).pairs:
            self._writer.line("Responses:", responses.line)
        for status, response in responses.pairs.items():
            self._payload(status, response)

    def _parameter(self, parameter: Node, line: int) -> None:
        name = parameter.get("name").scalar or _reference_name(parameter)
        schema = parameter.get("schema") if "schema" in parameter.pairs else parameter
        is_required = parameter.get("required").scalar == "true"
        facts = [parameter.get("in").scalar, *_facts(name, schema, is_required)]
        self._writer.item(name, facts, parameter.get("description").scalar, line)
        self._fields(schema, 1, line)

    def _payload(self, name: str, written: Node) -> None:
        """A request's body, or a response."""
        payload = self._resolved(written)
        media = payload.get("content").pairs
        schema = next(iter(media.values()), payload).get("schema")
        facts = [kind for kind in media if kind != "application/json"] + [_type_name(schema)]
        self._writer.item(name, facts, payload.get("description").scalar, written.line)
        self._fields(schema, 1, None if payload is written else written.line)
        for header, about in payload.get("headers").pairs.items():
            line = about.line if payload is written else written.line
            description = self._resolved(about).get("description").scalar
            self._writer.item(header, ["header"], description, line, depth=1)

    def _schema(self, name: str, schema: Node) -> None:
        self._writer.section(2, f"{name} schema", f"{name} schema", schema.line, schema.end_line)
        self._writer.line(schema.get("title").scalar.removeprefix(name), schema.line)
        self._writer.description(schema.get("description"))
        facts = _facts(name, schema, is_required=False)
        self._fact("Type", [fact for fact in facts if fact != "object"], schema.line)
        self._fields(schema, 0, None)

    def _fields(self, schema: Node, depth: int, line: int | None) -> None:
        """`line` is where a reference to the schema stands, if it is written elsewhere."""
        if depth > _MAX_FIELD_DEPTH:
            return
        required = {name.scalar for name in schema.get("required").elements}
        for name, field in schema.get("properties").pairs.items():
            facts = _facts(name, field, name in required)
            about = field.get("description").scalar or field.get("title").scalar
            self._writer.item(name, facts, about, line or field.line, depth)
            self._fields(field, depth + 1, line)
        parts = [part for key in _COMBINERS for part in schema.get(key).elements]
        for part in [*parts, schema.get("items")]:
            if part.pairs:
                self._fields(part, depth, line)

    def _fact(self, label: str, values: list[str], line: int) -> None:
        if listed := ", ".join(filter(None, values)):
            self._writer.line(f"{label}: {listed}", line)

    def _resolved(self, node: Node) -> Node:
        """A shared parameter or response has no section of its own, so it is shown where used."""
        reference = node.get("$ref").scalar
        if not reference.startswith("#/"):
            return node
        keys = [key.replace("~1", "/").replace("~0", "~") for key in unquote(reference).split("/")]
        target = self._spec.get(*keys[1:])
        return target if target.pairs else node


def _facts(name: str, schema: Node, is_required: bool) -> list[str]:
    facts = [_type_name(schema), "required" if is_required else ""]
    facts += [flag for flag in ("deprecated", "readOnly") if schema.get(flag).scalar == "true"]
    facts += [
        f"{word} {schema.get(key).scalar}" for key, word in _BOUNDS.items() if key in schema.pairs
    ]
    if SECRET_NAME.search(name) and not name.lower().endswith(("method", "type", "mode", "tokens")):
        return facts
    choices = schema.get("enum").elements or schema.get("items", "enum").elements
    if choices:
        listed = [choice.scalar for choice in choices[:_MAX_ENUM]]
        more = " | …" if len(choices) > _MAX_ENUM else ""
        facts.append(f"one of {' | '.join(listed)}{more}")
    if (default := schema.get("default").scalar) and schema.get("format").scalar != "password":
        facts.append(f"default {public_address(default) if '://' in default else default}")
    return facts


def _type_name(schema: Node) -> str:
    if "$ref" in schema.pairs:
        return _reference_name(schema)
    for key, word in _COMBINERS.items():
        if parts := schema.get(key).elements:
            return word.join(dict.fromkeys(filter(None, map(_type_name, parts))))
    if schema.get("items").pairs:
        return f"array of {_type_name(schema.get('items')) or 'object'}"
    kinds = schema.get("type")
    return schema.get("format").scalar or " or ".join(k.scalar for k in kinds.elements or [kinds])


def _reference_name(node: Node) -> str:
    reference = node.get("$ref").scalar
    file, _, pointer = reference.partition("#")
    return "#".join(filter(None, [public_address(file), unquote(pointer.rpartition("/")[2])]))
