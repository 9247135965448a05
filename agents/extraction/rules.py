"""The validator's first half: what a program can check of a fact that a model proposes."""

from pydantic import ValidationError

from agents.extraction import wording
from agents.extraction.ontology import new_id, ontology, words
from agents.model import Reply, one_line
from agents.workflow import Record
from generators.graph.schema import Assertion, Relation, Statement

LONGEST_QUOTE = 600


class Passage(Record):
    heading: str
    text: str
    above: tuple[str, ...] = ()
    """The outer headings, nearest first. They can name the feature, and the model is not told."""

    @property
    def task(self) -> dict[str, str]:
        return {"heading": self.heading, "text": self.text}

    @property
    def whole(self) -> str:
        return f"{self.heading}\n{self.text}"


class Proposal(Reply):
    quote: str
    subject: str
    relation: Relation
    value: str


class Finding(Record):
    """A proposal that has passed the rules."""

    name: str
    """Its subject, in the manual's words."""
    assertion: Assertion
    quote: str


class Fault(Exception):
    """Why a proposal is turned down, in words for the model that made it."""


class NoFact(Fault):
    """No second try could mend it."""


def check(proposal: Proposal, passage: Passage) -> Finding:
    if not values_in(relation := proposal.relation, proposal.value):
        if wording.numbers(proposal.value):
            raise Fault("a number is a range, a default or a capacity")
        raise NoFact("it has no value")
    if not (quote := wording.sentences_with(proposal.quote, passage.text)):
        raise Fault("the quote is not in the text")
    if not values_in(relation, quote):  # It says what the setting is, and the next one how much.
        quote = wording.sentences_with(quote, passage.text, and_next=True) or quote
    if len(quote) > LONGEST_QUOTE:
        raise Fault("the quote is too long")
    sentence = wording.under_headers(quote, passage.text)
    subject, value = read(proposal, passage, sentence)
    numbers = wording.numbers(" ".join(value))
    if not set(value) <= set(values_in(relation, stated := wording.before_example(quote))):
        if stated != quote:
            raise NoFact("that is only an example")
        raise Fault("the value is not in the quote")
    _check_subject(subject, proposal, passage, sentence)
    if (known := ontology().subjects.get(subject)) and max(numbers) > known.most:
        raise Fault("that number is too great for this subject")
    try:
        assertion = Assertion(subject=subject, relation=relation, value=value)
    except ValidationError as error:
        raise Fault(error.errors()[0]["msg"].removeprefix("Value error, ")) from None
    name = one_line(proposal.subject, 80)
    return Finding(name=name, assertion=assertion, quote=one_line(quote, LONGEST_QUOTE))


def warning(statement: Statement) -> str | None:
    """Say what a reviewer should check, if no quote has a cue word for the statement."""
    relation, numbers = statement.relation, wording.numbers(" ".join(statement.value))
    if any(wording.is_worded_as(relation, numbers, one.quote) for one in statement.evidence):
        return None
    return f"warning: no word in the quote gives this as `{relation}`; check it in the manual"


def read(proposal: Proposal, passage: Passage, sentence: str) -> tuple[str, list[str]]:
    """Return the subject's id (empty if it has no feature) and the value, both unchecked."""
    seed, name, relation = ontology(), proposal.subject, proposal.relation
    value = values_in(relation, proposal.value)
    if relation == "transition":
        return seed.machine_with(value) or "", value
    if relation in ("depends_on", "incompatible_with"):
        return "".join(seed.features_in(name)[:1]), value
    if relation == "capacity" and value:  # Under any name, "2,000 rules" counts rules.
        counted = seed.subjects_in(wording.counted_by(int(value[0]), sentence), relation)
        if counted and counted[0].partition(".")[0] in seed.features_in(name):
            return counted[0], value
    if named := seed.subjects_in(name, relation):
        return named[0], value
    for context in sentence, passage.heading:  # "The priority", under "Port priority".
        for id in seed.subjects_in(context, relation):
            if set(words(name)) & set(words(id.partition(".")[2])):
                return id, value
    texts = name, passage.heading, passage.text, *passage.above
    features = [one for text in texts for one in seed.features_in(text)]
    return new_id(features[0], name) if features else "", value


def is_named(name: str, passage: Passage) -> bool:
    """In the same words, or in others that the ontology has for it."""
    if set(ontology().subjects_in(name)) & set(ontology().subjects_in(passage.whole)):
        return True
    return bool(words(name)) and set(words(name)) <= set(words(passage.whole))


def values_in(relation: Relation, text: str) -> list[str]:
    if relation == "transition":
        return ontology().states_in(text)
    if relation in ("depends_on", "incompatible_with"):
        return ontology().features_in(text)
    return [str(number) for number in wording.numbers(text)]


def _check_subject(subject: str, proposal: Proposal, passage: Passage, sentence: str) -> None:
    seed, name, relation = ontology(), proposal.subject, proposal.relation
    if not subject or seed.is_elsewhere(f"{name} {sentence} {passage.heading}"):
        raise NoFact("it is not about VLANs, the MAC table, ACLs or spanning tree")
    if relation == "transition":
        return
    if subject in seed.features:
        if subject not in seed.features_in(sentence) or subject in seed.features_in(proposal.value):
            raise Fault("the quote does not name two features")
        return
    if not is_named(name, passage) and subject not in seed.subjects_in(passage.whole):
        raise Fault("the text does not name that subject")
    named = seed.subjects_in(sentence, relation)
    if not named and not is_named(name, Passage(heading="", text=sentence)):
        named = seed.subjects_in(passage.heading, relation)
    if named and subject not in named:
        raise Fault("the quote is about another subject")
