"""Measures the time and memory that reading and chunking a manual take.

    python benchmarks/manuals.py            # made-up manuals of 100, 300 and 1,000 pages
    python benchmarks/manuals.py FILE...    # your own

Each file is read in a new process. Yours are split by topic, and so is the last made-up set.
"""

import os
import random
import resource
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import fill

from generators.manuals import chunks, read_manual

WORDS = "the port frame VLAN switch learns drops each tagged address list rule timer bridge root"
ROWS = [("Timer", "Default"), ("Hello", "2"), ("Ageing", "300")]
# How each markup writes a heading, a paragraph, a row and a table.
MARKUPS = {
    "txt": ("{}\n\n", "{}\n\n", "{:<10}{}\n", "{}\n\f"),
    "md": ("# {}\n\n", "{}\n\n", "| {} | {} |\n", "| | |\n|-|-|\n{}\n"),
    "rst": (
        "{}\n" + "=" * 30 + "\n\n",
        "{}\n\n",
        "{:<7}{}\n",
        "====== =======\n{}====== =======\n\n",
    ),
    "html": ("<h1>{}</h1>", "<p>{}</p>", "<tr><td>{}<td>{}", "<table>{}</table>"),
    "xml": (
        "<section><title>{}</title>",
        "<para>{}</para>",
        "<row><entry>{}</entry><entry>{}</entry></row>",
        "<table>{}</table></section>",
    ),
}


def pages(count: int) -> Iterator[tuple[str, list[str]]]:
    """Each has a heading and five paragraphs, 2,400 characters in all, and then a table."""
    dice = random.Random(0)
    for n in range(count):
        sentences = [" ".join(dice.choices(WORDS.split(), k=16)).capitalize() for _ in range(25)]
        paragraphs = [". ".join(sentences[start::5]) + "." for start in range(5)]
        yield f"{n // 50 + 1}.{n % 50 + 1} Settings", paragraphs


def write_pdf(path: Path, count: int) -> None:
    from reportlab.lib.styles import getSampleStyleSheet
    from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Table

    styles, story = getSampleStyleSheet(), []
    for heading, paragraphs in pages(count):
        story.append(Paragraph(heading, styles["Heading1"]))
        story += [Paragraph(text, styles["BodyText"]) for text in paragraphs]
        story += [Table(ROWS, style=[("GRID", (0, 0), (-1, -1), 0.5, "black")]), PageBreak()]
    SimpleDocTemplate(str(path)).build(story)


def write_word(path: Path, count: int) -> None:
    import docx

    document = docx.Document()
    for heading, paragraphs in pages(count):
        document.add_heading(heading)
        for text in paragraphs:
            document.add_paragraph(text)
        for row, texts in zip(document.add_table(len(ROWS), 2).rows, ROWS, strict=True):
            row.cells[0].text, row.cells[1].text = texts
    document.save(str(path))


def write_markup(path: Path, count: int) -> None:
    title, paragraph, row, table = MARKUPS[path.suffix[1:]]
    text = "".join(
        title.format(heading)
        + "".join(paragraph.format(fill(one)) for one in paragraphs)
        + table.format("".join(row.format(*cells) for cells in ROWS))
        for heading, paragraphs in pages(count)
    )
    path.write_text(f"<book>{text}</book>" if path.suffix == ".xml" else text)


def measure(path: Path, by_topic: bool) -> str:
    if not by_topic:
        os.environ["HIL_TOPIC_MODEL"] = "none"
    start = time.process_time()
    manual = read_manual(path)
    read = time.process_time()
    count = len(chunks(manual))
    cut = time.process_time()
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return f"{path.name:<30}{count:>8}{read - start:>8.2f}{cut - read:>8.2f}{megabytes:>8.0f}"


def main() -> None:
    print(f"{'':<30}{'chunks':>8}{'read s':>8}{'cut s':>8}{'MB':>8}")
    writers = {"pdf": write_pdf, "docx": write_word} | dict.fromkeys(MARKUPS, write_markup)
    fresh = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with fresh, TemporaryDirectory() as folder:
        for name in sys.argv[1:]:
            print(fresh.submit(measure, Path(name), True).result(), flush=True)
        sets = [*((suffix, False) for suffix in writers), ("txt", True)]
        for suffix, by_topic in () if sys.argv[1:] else sets:
            for count in 100, 300, 1000:
                path = Path(folder, f"{count}.{suffix}")
                fresh.submit(writers[suffix], path, count).result()
                print(fresh.submit(measure, path, by_topic).result(), flush=True)


if __name__ == "__main__":
    main()
