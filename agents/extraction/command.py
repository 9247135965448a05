"""`hil graph ingest`. It imports what it needs late, so that `hil --help` is quick."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from agents import options
from generators.commands import LabOption, graph_source
from testbed.errors import InputError

DEFAULT_STORE = "knowledge.db"
FACT_FILES = (".yaml", ".yml", ".csv", ".tsv", ".xlsx", ".xls")


def ingest(
    files: Annotated[
        list[Path] | None,
        typer.Argument(help="Manuals, YAML files of facts, and sheets of test cases."),
    ] = None,
    graph: Annotated[
        str | None,
        typer.Option(help=f"A SQLite file or a Bolt URL. Default: the lab's, or {DEFAULT_STORE}."),
    ] = None,
    lab: LabOption = None,
    device: Annotated[
        str | None, typer.Option(help="What the manuals describe. Default: the lab's, or any.")
    ] = None,
    release: Annotated[str | None, typer.Option(help="Its software's version.")] = None,
    replaces: Annotated[
        str | None, typer.Option(metavar="NAME", help="The earlier edition, if named otherwise.")
    ] = None,
    one_prompt: Annotated[
        bool, typer.Option("--one-prompt", help="One call a chunk, in place of four roles.")
    ] = False,
    again: Annotated[bool, typer.Option("--again", help="Read unchanged chunks too.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Stop at the estimate.")] = False,
    model: options.ModelOption = None,
    record: options.RecordOption = None,
    replay: options.ReplayOption = None,
    context: options.ContextOption = options.ModelOptions.context,
    max_tokens: options.TokensOption = None,
    max_minutes: options.MinutesOption = None,
    timeout: options.TimeoutOption = options.ModelOptions.timeout,
    concurrency: options.ConcurrencyOption = options.ModelOptions.concurrency,
    max_reply_tokens: options.ReplyTokensOption = None,
) -> None:
    """Put facts into a store, and bring its built-in ones up to this version of hil.

    A model reads each manual, and what it finds waits for `hil review`.

    Exit status: 0 all taken in; 2 bad input; 3 the model or its server failed.
    """
    import generators.graph.ingest
    from generators.graph.stores import open_store

    location, in_lab = graph_source(graph, lab)
    store = open_store(location := location or DEFAULT_STORE)
    facts = [path for path in files or [] if path.suffix.lower() in FACT_FILES]
    manuals = [path for path in dict.fromkeys(files or []) if path not in facts]
    if not manuals and (device or release or replaces or dry_run):
        raise InputError("--device, --release, --replaces and --dry-run are for manuals")
    if not dry_run and (facts or not manuals):
        generators.graph.ingest.ingest(store, facts)
    status = 0
    if manuals:
        from agents.extraction.ingest import Request, ingest_manuals

        device = device or (in_lab.name if in_lab else None)
        request = Request(device, release, replaces, one_prompt, again, dry_run)
        given = options.ModelOptions(
            model or (),
            record,
            replay,
            context,
            max_tokens,
            max_minutes,
            timeout,
            concurrency,
            max_reply_tokens,
        )
        status = ingest_manuals(manuals, store, request, given)
    if not dry_run and (nodes := generators.graph.ingest.held_by(store)):
        pending = sum(node.fact.status == "pending" for node in nodes)
        print(f"{location} holds {len(nodes)} nodes; {pending} wait for review")
        if any(node.kind == "statement" and node.fact.status == "pending" for node in nodes):
            print("review:", shlex.join(["hil", "review", "--graph", location]))
        print(
            "run:",
            shlex.join(["hil", "run", "--graph", location, *(["--lab", lab] if lab else [])]),
        )
    raise typer.Exit(status)
