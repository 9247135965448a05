"""What the built-in templates let pass: text that no verdict depends on."""

import re

ERROR_REPLY = re.compile(
    r"\s*(?:%|ERROR:|Syntax error|Invalid (?:input|command|range)|Command authorization failed)"
)

_TROUBLE = re.compile(
    r"(?i)error|invalid|fail|denied|reject|cannot|unable|truncat|incomplete|time[d ]*out|abort"
    r"|busy|try again|not (?:permitted|allowed|found|ready)|^\s*ovs-\w+:"
)
_PART_OF_A_ROW = re.compile(
    r"^[\s*+]*(?:\d|[A-Za-z][\w/.:-]*\d\b|(?:permit|deny|remark)\b)|(?i:access list)"
    r"|\w{4}\.\w{4}\.\w{4}|(?:\w\w:){5}|--More--|^\s*\^"
)
_LEGEND = re.compile(r"\s*(?:(?i:legend|codes|flags) ?:|\S{1,5} ?[-=\u2013] [A-Za-z])")
# After a comma, the next line would be taken for more of an earlier list.
_KEY_AND_VALUE = re.compile(r"\s*(?P<key>[A-Za-z][\w ()/.-]*?)\s*:(?:\s(?!.*,\s*$)|$)")
_FRAMED = re.compile(r"\s*([*=#])\1\1")
_TIMESTAMP = re.compile(
    r"\A\s*Load for five secs:.*\n(?:Time source is|No time source,).*(?:\n|\Z)\n?"
)
_RULE = re.compile(r"  \^(?P<pattern>.*?)(?P<action> -> .*)?")
_REFUSES_THE_REST = re.compile(r"  \^\.? -> Error")


def without_timestamp(reply: str) -> str:
    """Remove what IOS puts before each reply under `exec prompt timestamp`."""
    return _TIMESTAMP.sub("", reply)


def is_aside(line: str, template: str, *, is_at_top: bool) -> bool:
    """Whether a line is a banner, a legend, or a `key: value` whose key the template lacks.

    Plain prose counts only at the top. Further down, it may be what is left of a row.
    """
    if ERROR_REPLY.match(line) or _PART_OF_A_ROW.search(line):
        return False
    pair = _KEY_AND_VALUE.match(line)
    if pair and not _LEGEND.match(line) and f"{pair['key']}:".lower() in template.lower():
        return False
    if is_at_top:
        return True
    return bool(pair or _LEGEND.match(line) or _FRAMED.match(line)) and not _TROUBLE.search(line)


def in_any_case(template: str) -> str:
    """Have each state try its rules again in any letter case, before it refuses a line.

    Values keep their case. Rules for MAC table rows, and those for any other key, rely on theirs.
    """
    lines: list[str] = []
    again: list[str] = []
    for line in template.splitlines():
        if _REFUSES_THE_REST.fullmatch(line):
            lines += again
        elif not line.strip():
            again = []
        elif (rule := _RULE.fullmatch(line)) and "(?!" not in line and "${mac}" not in line:
            pattern = re.sub(r"\$\{\w+\}", r"(?-i:\g<0>)", rule["pattern"])
            again.append(f"  ^(?i:{pattern}){rule['action'] or ''}")
        lines.append(line)
    return "\n".join(lines) + "\n"
