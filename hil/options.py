"""The options that several commands share. It is quick to import, for `--help`."""

from typing import Annotated, Literal

import typer

Depth = Literal["smoke", "standard", "full"]

DepthOption = Annotated[Depth, typer.Option(help="How much of the stock suite.")]
GraphOption = Annotated[
    str | None,
    typer.Option(
        metavar="FILE-OR-BOLT-URL",
        help="A SQLite file, a YAML file over the built-in facts, or Neo4j. Default: the lab's.",
    ),
]
