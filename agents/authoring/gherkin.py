"""A scenario as Given, When and Then, with the oracle's expectations."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

from hil import steps
from hil.frames import DEFAULT_SIZE, NAMED_ADDRESSES, Delivery
from hil.prediction import outcomes, predict
from hil.scenario import Scenario
from testbed.vocabulary import Port, Tagged, Tagging

Line = tuple[str, str]


def as_feature(scenario: Scenario) -> str:
    lines = [f"@{scenario.feature}", f"Feature: {scenario.id}", "", f"  Scenario: {scenario.claim}"]
    lines += [f"    {keyword} {text}" for keyword, text in in_words(scenario)]
    return "\n".join(lines) + "\n"


def in_words(scenario: Scenario) -> list[Line]:
    prediction = predict(scenario)
    vlans = {number: name for name, number in prediction.stand_ins.items()}
    lines: list[Line] = []
    last = ""
    for index, outcome in enumerate(prediction.outcomes):
        for keyword, text in _lines(scenario.steps[index], outcome, vlans):
            keyword = "Given" if keyword == "When" and index == 0 else keyword
            lines.append(("And" if keyword == last else keyword, text))
            last = keyword
    return lines


def _lines(step: steps.Step, outcome: outcomes.Outcome, vlans: Mapping[int, str]) -> Iterator[Line]:
    match step, outcome:
        case steps.Configure(), _:
            yield from (("When", _setting(one)) for one in step.configure)
        case steps.Refuse(), _:
            yield "Then", f"the switch refuses that {_setting(step.refuse)}"
        case steps.Send(), outcomes.Sent(frame=frame, allowed=allowed):
            what = (
                step.to.replace("_", " ") if step.to in NAMED_ADDRESSES else f"frame to {step.to}"
            )
            details = [f"from {step.source}"] if step.source else []
            details += [_tagging(frame.tag, vlans), *([str(frame.packet)] if frame.packet else [])]
            details += [f"{step.size} bytes"] * (step.size != DEFAULT_SIZE)
            yield "When", f"one {what} ({', '.join(details)}) enters {step.send}"
            yield "Then", ", or ".join(_delivery(one, vlans) for one in allowed)
        case steps.LookUp(), outcomes.Listed(on=on):
            where = f"on {on.name}" if on else "nowhere"
            yield "Then", f"the MAC table has {step.look_up} {where} in VLAN {step.vlan}"
        case steps.Flush(), _:
            yield "When", "the MAC table is flushed"
        case steps.AgeOut(), _:
            yield "Then", f"{step.age_out} ages out of VLAN {step.vlan} in time"
        case steps.FillMacTable(), _:
            yield (
                "Then",
                f"with {_limit(step.offset)} hosts on {step.fill_mac_table}, each is reached",
            )
        case steps.FillAcl(), _:
            verdict = "enforced" + " or refused" * (step.offset > 0)
            yield "Then", f"a list of {_limit(step.offset)} rules on {step.fill_acl} is {verdict}"
        case _, outcomes.Counted(port, hits):
            yield "Then", f"the rules on {port.name} have counted {', '.join(map(str, hits))}"
        case _, outcomes.Heard(port, said):
            if said is None or isinstance(said, Port):
                yield (
                    "When",
                    f"{port.name} hears {f'port {said.name}' if said else 'no more BPDUs'}",
                )
            else:
                yield "When", f"{port.name} hears BPDUs with {_fields(asdict(said))}"
        case _, outcomes.Settled(standings, window):
            each = ", ".join(f"{p.name} is {r} and {state}" for p, (r, state) in standings.items())
            yield (
                "Then",
                f"{each}, {'still' if window is None else 'in {} to {} s'.format(*window)}",
            )
        case _, outcomes.Advertised(port, fields):
            yield (
                "Then",
                f"{port.name} sends {f'BPDUs with {_fields(fields)}' if fields else 'no BPDUs'}",
            )
        case steps.Stream(), _:
            yield "When", f"frames stream from {step.stream} to {step.to}"
        case _, outcomes.Recovered(within):
            yield "Then", "no frame is lost" if within is None else f"they flow again in {within} s"
        case _:
            yield "Then", _fields(step.model_dump(exclude_defaults=True))


def _setting(setting: steps.Setting) -> str:
    match setting:
        case steps.SetAccess():
            return f"{setting.access} is an access port in VLAN {setting.vlan}"
        case steps.SetTrunk():
            native = f", with native VLAN {setting.native}" * (setting.native is not None)
            return f"{setting.trunk} is a trunk for [{', '.join(map(str, setting.vlans))}]{native}"
        case steps.Delete():
            return f"VLAN {setting.delete_vlan} is deleted"
        case steps.SetLink():
            return f"the link of {setting.link} is {'up' if setting.up else 'down'}"
        case steps.SetStaticMac():
            where = f"pinned to {setting.port}" if setting.port else "released"
            return f"{setting.static_mac} is {where} in VLAN {setting.vlan}"
        case steps.SetAgeing():
            return f"the ageing time is {setting.ageing} s"
        case steps.SetAcl():
            rules = (
                f"{r.action} {_fields(r.model_dump(exclude={'action'})) or 'all'}"
                for r in setting.rules
            )
            return f"{setting.acl} has the {setting.family} list: {'; '.join(rules)}"
        case steps.UnsetAcl():
            return f"{setting.remove_acl} has no list"
        case steps.SetSpanningTree():
            mode = setting.spanning_tree.upper()
            return f"VLAN {setting.vlan} runs {mode} with priority {setting.priority}"
        case steps.SetBridgePriority():
            return f"{setting.switch} has the priority {setting.bridge_priority}"
        case steps.SetStpPort():
            details = _fields(setting.model_dump(exclude={"stp_port"}, exclude_defaults=True))
            return f"{setting.stp_port} is in the tree" + f" with {details}" * bool(details)


def _delivery(delivery: Delivery, vlans: Mapping[int, str]) -> str:
    copies = [f"{port.name} {_tagging(tag, vlans)}" for port, tag in delivery.items()]
    return f"it leaves only {' and '.join(copies)}" if copies else "it leaves no port"


def _tagging(tag: Tagging, vlans: Mapping[int, str]) -> str:
    if not isinstance(tag, Tagged):
        return "untagged"
    inner = f" over {_tagging(tag.inner, vlans)}" * isinstance(tag.inner, Tagged)
    priority = f" at priority {tag.priority}" * bool(tag.priority)
    return f"tagged {vlans.get(tag.vlan, tag.vlan)}{priority}{inner}"


def _fields(fields: Mapping[str, Any]) -> str:
    stated = {k.replace("_", " "): v for k, v in fields.items() if v is not None and v is not False}
    return ", ".join(key if value is True else f"{key} {value}" for key, value in stated.items())


def _limit(offset: int) -> str:
    return {-1: "one under the limit of", 0: "the limit of", 1: "one over the limit of"}[offset]
