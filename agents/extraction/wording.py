"""What a program can read in a manual's sentence: its numbers, and the part that each plays."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate

from generators.graph.schema import Relation

_FLAGS = re.IGNORECASE | re.ASCII
# Not the digits in a name, a version or an address.
_NUMBER = r"(?<![\w.])(?:0x[0-9a-f]+|\d{1,3}(?:,\d{3})+(?!\d)|\d+k?)(?!\d|\.\d|x)"
_HEX_RANGE = (
    r"(?<![\w.])(?:0x)?(\d[0-9a-f]*)"
    r"(?: ?\.\. ?(?=[0-9a-e]*f)| ?(?:to|[-\u2013~]) ?(?=[0-9a-f]*ff))([0-9a-f]+)h?\b"
)
"""As in 0..FF, with no 0x. The B of 64..1518B is no digit, nor is the word in "0 to add"."""
_RANGES = [
    rf"({_NUMBER})\s*(?:[a-z秒]+\s*)??(?:to|through|[-\u2013~\uff5e至到]|\.\.)\s*({_NUMBER})",
    rf"between\s+({_NUMBER})\s*(?:[a-z]+\s+)?and\s+({_NUMBER})",
    rf"(?:\bmin|最小)\D{{0,25}}({_NUMBER})\D{{0,25}}(?:max|最大)\D{{0,25}}({_NUMBER})",
]
_CUES = {
    "default": r"\bdef(?:aults?)?\b|默认|缺省",
    "capacity": r"up to|at most|more than|\bmax|limit|\bhold|support|capacity"
    r"|最多|最大|上限|支持|容量",
    "reserved": r"reserv|保留|预留",
    "transition": r"\b(?:in)?to\b|enter|become|进入|转|变",
    "depends_on": r"depend|require|need|依赖|需要",
    "incompatible_with": r"cannot|incompatible|exclusive|not be used|互斥|不能",
}
_DENIAL = r"not (?:support|hold)\b(?! more than)|不支持"
_EXAMPLE = r"for example|for instance|\be\.g\.|\bsuppose|例如|假设"
_SENTENCE_END = r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!\d \.\.) +|(?<=。)|\n"
_RELEASE = r"((?:before|until|prior to) )?(?:release|version|版本) ?v?(\d+(?:\.\d+)+)"
_CONDITION = r"(in|on|with|without|when|if|for|from|since|before) \w|[在当]."
_MODE = r"\bin (?:[\w-]+ ){1,3}mode\b|在.{1,12}?模式下"


def plain(text: str) -> str:
    """Leave out what a faithful copy may differ in."""
    return re.sub(r"[\s*`\"'\u2018\u2019\u201c\u201d]", "", text).lower()


def sentences_with(quote: str, text: str, and_next: bool = False) -> str | None:
    """Return the whole sentences that hold a quote, so that a cut cannot change its sense."""
    sentences = [one for one in re.split(_SENTENCE_END, text) if plain(one)]
    wanted = plain(quote).rstrip(".")
    if not wanted or (start := plain(text).find(wanted)) < 0:
        return None
    ends = list(accumulate(len(plain(sentence)) for sentence in sentences))
    first, last = bisect_right(ends, start), bisect_left(ends, start + len(wanted))
    return " ".join(sentences[first : last + 1 + and_next])


def under_headers(sentence: str, text: str) -> str:
    """Put its column's header before each cell, if this is a row of a table."""
    header = ""
    for line in text.splitlines():
        header = (header or line) if "|" in line else ""
        if header and sentence in line:
            cells = zip(header.split("|"), line.split("|"), strict=False)
            return "; ".join(f"{title.strip()} {cell.strip()}" for title, cell in cells)
    return sentence


def numbers(text: str) -> list[int]:
    found = re.findall(_NUMBER, _with_plain_ranges(text), _FLAGS)
    return [_number(one) for one in found if len(one) < 16]


def counted_by(number: int, sentence: str) -> str:
    """Return the two words after a number."""
    found = re.findall(rf"({_NUMBER}) ?([^ ,.;]+(?: [a-z]+)?)", sentence, _FLAGS)
    return next((after for digits, after in found if numbers(digits) == [number]), "")


def is_worded_as(relation: Relation, values: list[int], sentence: str) -> bool:
    """Whether a cue word, such as "default" or "up to", gives these numbers that part."""
    ranges, rest = [], _with_plain_ranges(sentence)
    for pattern in _RANGES:
        ranges += [numbers(" ".join(ends)) for ends in re.findall(pattern, rest, _FLAGS)]
        rest = re.sub(pattern, " ", rest, flags=_FLAGS)
    if relation == "range":
        return values in ranges
    if not re.search(_CUES[relation], sentence, _FLAGS):
        return False
    match relation:
        case "default":
            return not values or values[0] in _defaults(rest)
        case "capacity" if re.search(_DENIAL, sentence, _FLAGS):
            return False
        case "capacity":
            return values[0] in numbers(rest) and values[0] not in _defaults(rest)
        case "reserved":
            return len(values) == 1 or values in ranges
        case _:
            return True


def before_example(sentence: str) -> str:
    return re.split(_EXAMPLE, sentence, maxsplit=1, flags=_FLAGS)[0]


def is_condition(text: str) -> bool:
    return bool(re.match(_CONDITION, text, _FLAGS) or re.fullmatch(_RELEASE, text, _FLAGS))


def without_numbering(heading: str) -> str:
    return re.sub(r"^\d+(\.\d+)*\.? +", "", heading)


def scope_in(text: str) -> tuple[str | None, tuple[str, ...]]:
    """Return the release and the conditions that a text names, where it names just one."""
    releases, modes = re.findall(_RELEASE, text, _FLAGS), re.findall(_MODE, text, _FLAGS)
    conditions = [modes[0].lower()] if len(modes) == 1 else []
    if len(releases) != 1:
        return None, tuple(conditions)
    before, release = releases[0]
    return (
        (None, (*conditions, f"before release {release}")) if before else (release, (*conditions,))
    )


def _with_plain_ranges(text: str) -> str:
    """Write [0..FF], 1...9 and [1,100] so that each end is a number that stands alone."""
    text = re.sub(r"(?<=\w) ?(?:\.{2,3}|\u2026) ?(?=\w)", " .. ", text)
    text = re.sub(r"\[(\d+), ?(?!0)(\d+)]", r"[\1 .. \2]", text)
    return re.sub(_HEX_RANGE, r"0x\1 .. 0x\2", text, flags=_FLAGS)


def _defaults(sentence: str) -> Iterator[int]:
    for cue in re.finditer(_CUES["default"], sentence, _FLAGS):
        before, after = numbers(sentence[: cue.start()]), numbers(sentence[cue.end() :])
        ends_a_clause = re.match(r"\s*[,.;)]", sentence[cue.end() :])
        yield from before[-1:] if before and (ends_a_clause or not after) else after[:1]


def _number(text: str) -> int:
    digits = text.lower().replace(",", "")
    if digits.startswith("0x"):
        return int(digits, 16)
    return int(digits.removesuffix("k")) * (1024 if digits.endswith("k") else 1)
