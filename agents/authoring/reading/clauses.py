"""Reads a requirement clause by clause, each as the conditions and the outcome that it names."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from agents.authoring.goals.goal import AnyOf, Goal
from agents.authoring.reading.lexicon import Cue, cues, lexicon, pattern
from agents.authoring.reading.values import Words, values

_MODAL = r"must|shall|should|will|can|cannot|may|has to|have to|needs? to"
_NEGATION = re.compile(r"\b(?:not?|never|cannot|nothing|none|neither)\b", re.IGNORECASE)
_BOUNDARY = re.compile(
    rf"[;:](?= )|\.(?= |$)|,? (?:but|whereas|yet)(?= )|, (?:while|and)(?= )"
    rf"| and(?= (?:{_MODAL}|not|never|admit|permit|pass|allow|drop|deny|block|discard)\b)",
    re.IGNORECASE,
)
_LEADING = re.compile(
    r"\W*(?:when\w*|where|if|once|after|while|with|given|upon|on|in|under|of)\b[^,]*,",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"\b(?:when(?:ever)?|as soon as|if|once|before|after|because)\b", re.IGNORECASE)
_NO_SUBJECT = re.compile(rf"(?i)(?:\W|{_MODAL}|not|never|be|is|are|still|also|it|they)*")
_IS_RELATIVE = re.compile(
    r"\b(?:(?:that|which|who|whose) (?:\w+ |(?:\w+ ){0,2}(?:does not|do not|has) )?"
    r"|(?:it|they) (?:had been |w\w+ )?)$",
    re.IGNORECASE,
)
_IS_PASSIVE = re.compile(
    r"\b(?:is|are|be|been|gets?|keeps?|starts?|stays?|remains?|ends? up) (?:\w+ )?$", re.IGNORECASE
)
_TAGGING = pattern(
    r"(?:(?P<off>untagged|without (?:\S+ ){0,3}?tags?)|tagged|with (?:\S+ ){0,4}?tag)(?! <frames>)"
)
_PLAINER = {
    r"n['\N{RIGHT SINGLE QUOTATION MARK}]t\b": " not",
    r"\bwithout (affect|block|drop|disturb)p?ing": r"and must not \1",
    r"\bwhile (?:leaving|keeping) (.+) (?:working|open|alone|unaffected)": r"but must let \1",
    r"\bwhile (?:still )?(?:letting|allowing|permitting)\b": "but must let",
    r"\bleaves? (.+) (?:alone|unaffected)": r"must not affect \1",
    r"\b(?:ha(?:s|ve) no|not have any) (?:effect|impact) on\b": "must not affect",
    r"\b(?:keep|prevent|stop)s? (.+) from (?:being |(?=\w+ing\b))": r"must not let \1 ",
    r" like any other(?: vlan)?": "",
    r"\b(?:tag|header) (?:\w+ be|is|gets) removed\b": "tag is stripped",
    r"\bshut ?/ ?no shut\b": "flap",
}
_FRAME_OUTCOMES = {"arrives", "flooded"}


class Clause(NamedTuple):
    text: str
    verb: re.Match[str] | None
    cue: Cue | None


class Understood(NamedTuple):
    goals: list[Goal]
    unread: list[str]
    """Weighty words that no cue took."""


def understand(text: str, feature: str) -> Understood:
    """A clause with no outcome sets the scene for the others, as does a leading "when"."""
    for said, plainly in _PLAINER.items():
        text = re.sub(said, plainly, text, flags=re.IGNORECASE)
    clauses = list(_clauses(text, feature))
    scene = " ".join(clause.text for clause in clauses if not clause.verb)
    goals: list[Goal] = []
    unread: list[str] = []
    subject = lead = ""
    for said, verb, cue in clauses:
        if verb is None or cue is None:
            continue
        before, after = said[: verb.start()], said[verb.end() :]
        is_negated = _is_negated(before, after)
        if _NO_SUBJECT.fullmatch(before):
            before = subject
        subject = before
        lead = own_lead[0] if (own_lead := _LEADING.match(said)) else lead
        then = (cue.negated if is_negated else cue.means).split("|")
        if then == ["arrives"] and (tagging := _TAGGING.search(after)):
            then = ["arrives_untagged" if tagging["off"] else "arrives_tagged"]
            after = after.replace(tagging[0], "tag" + " with" * tagging[0].endswith("ed"), 1)
        way = verb[0] if _places(verb[0]) else "_"
        words = Words(" ".join([scene, "" if lead in before else lead, before, way, after]))
        given, allows = _conditions(words, text, feature)
        if then[0].startswith("arrives_"):  # It is the way out that tags a frame or does not.
            ways_out = (g[1:] if g[0].startswith("into_") and g[1:] else g for g in given)
            given = list(dict.fromkeys(ways_out))
        goal = Goal(
            given=(*given, *_groups(cue.implies)),
            then=tuple(then),
            allows=(*allows, *cue.allows.split()),
        )
        unread += pattern(lexicon().weighty).findall(words.left) if any(then) else [verb[0]]
        unread += [said.strip()] if goal.given in ((), (_ACL_VERDICTS[:3],)) else []
        goals += _with_the_others(goal, said, feature) if any(then) else []
    return Understood(list(dict.fromkeys(goals)), list(dict.fromkeys(unread)))


def _clauses(text: str, feature: str) -> Iterator[Clause]:
    verb = None
    for number, part in enumerate(filter(str.strip, _BOUNDARY.split(text))):
        clause = _with_verb(part, feature, is_first=number == 0)
        # "But not there" takes over the last verb.
        if verb and not clause.verb and (negation := re.match(r"(?i)\W*(?:not|never)\b", part)):
            clause = _with_verb(f"must not {verb[0]}{part[negation.end() :]}", feature, False)
        verb = clause.verb or verb
        yield clause


def _with_verb(text: str, feature: str, is_first: bool) -> Clause:
    """Find the outcome: after a modal verb, or else the first that is not part of a condition."""
    start = lead.end() if (lead := _LEADING.match(text)) else 0
    if modal := pattern(_MODAL).search(text, start):
        start = modal.end()
    aside = _ASIDE.search(text, start) if modal else None
    found = [
        (match, cue)
        for cue in cues(lexicon().outcomes, feature)
        for match in pattern(cue.says).finditer(text, start)
        if not aside or match.start() < aside.start()
        if modal
        or _is_finite(text[start : match.start()], match[0])
        or (not is_first and _NO_SUBJECT.fullmatch(text[: match.start()]))
    ]
    return Clause(text, *min(found, key=lambda one: one[0].start(), default=(None, None)))


def _is_finite(before: str, verb: str) -> bool:
    is_participle = re.match(r"\w+(?:ed|ing)\b|sent|seen|kept", verb)
    is_noun = re.search(r"(?i)(?:^\W*|\b(?:an?|the|its|each|every|matching|later) )$", before)
    return not (
        is_noun or _IS_RELATIVE.search(before) or (is_participle and not _IS_PASSIVE.search(before))
    )


def _is_negated(before: str, after: str) -> bool:
    """By the words next to the verb, or by a subject such as "no frame"."""
    near = re.split(rf"(?i)\b(?={_MODAL}\b)", before)
    words = near[-1] if len(near) > 1 else " ".join(before.split()[-2:])
    subject = re.match(r"(?i)\W*(?:no|nothing|none)\b", _LEADING.sub("", before, count=1))
    return bool(_NEGATION.search(words) or subject or re.match(r"(?i) no\b", after))


def _places(verb: str) -> bool:
    """Whether a verb also tells the way in from the way out."""
    return bool(re.match(r"(?i)leav|egress|exit|reach|sent|transmit|forwarded|delivered", verb))


def _conditions(words: Words, whole: str, feature: str) -> tuple[list[AnyOf], list[str]]:
    given, allows = list(values(words, feature)), []
    for cue in cues(lexicon().conditions, feature):
        is_apt = not cue.only_with or pattern(cue.only_with).search(whole)
        if is_apt and words.take(pattern(cue.says)):
            given += _groups(cue.means)
            allows += cue.allows.split()
    if feature == "acl" and not any({*group} <= {*_ACL_VERDICTS} for group in given):
        given.append(_ACL_VERDICTS[:3])
    return list(dict.fromkeys(given)), allows


_ACL_VERDICTS = (
    *("deny_matches", "permit_matches", "passes_a_deny", "no_rule_matches", "other_family"),
    *("permit_before_deny", "deny_before_permit", "acl_removed", "acl_elsewhere"),
    *("acl_full", "acl_overfull"),
)


def _groups(means: str) -> list[AnyOf]:
    return [tuple(group.split("|")) for group in means.split()]


def _with_the_others(goal: Goal, said: str, feature: str) -> Iterator[Goal]:
    """ "Only" also says where a frame must not go."""
    if not (_FRAME_OUTCOMES & {*goal.then} and pattern("only|alone|no other").search(said)):
        yield goal
    elif feature == "fdb" and goal.then == ("arrives",):
        yield goal.but(then=("only_to_host",))
    else:
        others = ("no_rule_matches", "deny_matches") if feature == "acl" else ("other_vlan",)
        yield from (goal, Goal(given=(others,), then=("stopped",)))
