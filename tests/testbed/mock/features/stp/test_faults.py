import pytest


def two_paths(seconds=0, **second):
    def probe(switch):
        switch.bpdu(1, cost=1)
        switch.bpdu(2, **{"cost": 1} | second)
        switch.clock.sleep(seconds)
        return switch.send(3), switch.roles()[:4]

    return probe


def after_flap(seconds):
    def probe(switch):
        switch.flap(1)
        return bool(switch.heard(1, seconds)), switch.send(1), switch.learned()

    return probe


def unicast_after_a_change(switch):
    switch.send(2)
    switch.tcn(1)
    switch.clock.sleep(15)
    return switch.send(3, to="020000000001", source="020000000002")


def answer_to_tcn(switch):
    switch.tcn(1)
    return switch.heard(1)


def answer_to_proposal(switch):
    switch.rst(1, 0x0E)
    return switch.heard(1)


def traffic_after_bpdu(switch):
    switch.bpdu(1)
    return switch.send(1)


def role_after_short_bpdu(switch):
    switch.bpdu(1, size=34)
    return switch.roles()[:4]


def answer_to_new_root(switch):
    switch.bpdu(1, times=(0, 10, 2, 8))
    return switch.frames(2, 1.1)[-1][46]  # its max age


def notice_of_change(switch):
    switch.bpdu(1)
    switch.tcn(2)
    return "tcn" in switch.heard(1, 2)


def others_after_proposal(switch):
    switch.rst(1, 0x0E)
    return switch.send(1)


def traffic_after_dispute(switch):
    switch.rst(1, 0x1C, priority=61440)
    return switch.send(1)


def role_after_worse_news(switch):
    switch.rst(1)
    switch.rst(1, priority=61440)
    return switch.roles()[:4]


RAPID = "spanning-tree mode rapid-pvst"

# fault: a line for port 1, probe, what a healthy switch does, what the faulty one does
SYMPTOMS = {
    "stp_blocked_port_forwards": ("!", two_paths(), ("1", "Root"), ("1 2", "Root")),
    "stp_listening_port_learns": ("!", after_flap(3), (True, "", []), (True, "", ["1"])),
    "stp_skips_learning": ("!", after_flap(16), (True, "", ["1"]), (True, "2 3", ["1"])),
    "stp_never_expires": ("!", two_paths(51), ("1 2", "Desg"), ("1", "Root")),
    "stp_ignores_cost": ("!", two_paths(cost=0, bridge=2), ("2", "Altn"), ("1", "Root")),
    "stp_higher_port_wins": ("!", two_paths(sender=0x8002), ("1", "Root"), ("2", "Altn")),
    "stp_silent_until_forwarding": ("!", after_flap(3), (True, "", []), (False, "", [])),
    "stp_no_flush_on_change": ("!", unicast_after_a_change, "1 2", "2"),
    "stp_no_tcn_ack": ("!", answer_to_tcn, "config:81", "config:01"),
    "stp_never_agrees": (RAPID, answer_to_proposal, "rst:78", "rst:38"),
    "stp_no_fallback": (RAPID, answer_to_tcn, "config:81", "rst:3d"),
    "stp_guard_ignored": ("spanning-tree bpduguard enable", traffic_after_bpdu, "", "2 3"),
    "stp_root_guard_ignored": ("spanning-tree guard root", traffic_after_bpdu, "", "2 3"),
    "stp_keeps_own_timers": ("!", answer_to_new_root, 10, 20),
    "stp_never_sends_tcn": ("!", notice_of_change, True, False),
    "stp_agrees_without_sync": (RAPID, others_after_proposal, "", "2 3"),
    "stp_ignores_dispute": (RAPID, traffic_after_dispute, "", "2 3"),
    "stp_guard_on_every_edge": ("spanning-tree portfast", traffic_after_bpdu, "2 3", ""),
    "stp_rapid_ignores_worse_news": (RAPID, role_after_worse_news, "Desg", "Root"),
    "stp_takes_malformed": ("!", role_after_short_bpdu, "Desg", "Root"),
}


@pytest.mark.parametrize("fault", SYMPTOMS)
def test_fault(stp, fault):
    line, probe, right, wrong = SYMPTOMS[fault]
    assert probe(stp("interface Gi1/0/1", line)) == right
    assert probe(stp("interface Gi1/0/1", line, faults=[fault])) == wrong
