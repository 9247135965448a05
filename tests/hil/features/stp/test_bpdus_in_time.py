"""`stp.advertises` judges what a port says now."""

import pytest

from hil import Access, Bpdu, SpanningTree, StpPort


def after_a_better_root(mode, *roots):
    def test(bench):
        a, b = bench.ports(2)
        bench.configure(Access(a, 10), Access(b, 10), SpanningTree(10, mode))
        bench.configure(StpPort(a), StpPort(b))
        bench.stp.hears(a, Bpdu(root=4096))
        for root in roots:
            bench.stp.advertises(b, root=root, cost=100 if root else 0, legacy=mode == "stp")

    return test


@pytest.mark.parametrize("mode", ["stp", "rstp"])
@pytest.mark.parametrize(
    ("roots", "verdict"), [([4096, 4096], "passed"), ([4096, None], "failed"), ([None], "failed")]
)
def test_a_bpdu_from_before_the_change_does_not_count(judge, mode, roots, verdict):
    assert judge(after_a_better_root(mode, *roots))[0] == verdict


def test_a_bpdu_that_was_replaced_since_does_not_count(judge):
    def test(bench):
        after_a_better_root("rstp", 4096)(bench)
        a, b = bench._case.ports
        bench.stp.hears(a, None)
        bench.stp.reaches({a: ("designated", "forwarding")}, within=20)
        bench.stp.advertises(b, root=None, cost=0, legacy=False)
        bench.stp.advertises(b, root=4096, cost=100, legacy=False)

    verdict, message, _ = judge(test)
    assert verdict == "failed"
    assert "sends a BPDU with itself as root" in message
