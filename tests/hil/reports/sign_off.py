"""A hand-written suite with requirements, which three seeded faults break in three ways."""

FAULTS = "trunks_are_mute", "acl_range_excludes_end", "stp_ignores_cost"
SOURCE = """
    @pytest.mark.vlan
    @pytest.mark.requirement("HR-1", link="judged")
    @pytest.mark.parametrize("way", ["trunk", "access"])
    def test_guests_reach_the_uplink_whatever_kind_of_port_it_is(bench, way):
        a, b = bench.ports(2)
        bench.configure(Access(a, 10), Trunk(b, [10]) if way == "trunk" else Access(b, 10))
        bench.send(a, broadcast()).arrives({b: Tagged(10) if way == "trunk" else Untagged()})

    @pytest.mark.acl
    @pytest.mark.requirement("hr-2")
    def test_range(bench):
        a, b = bench.ports(2)
        rules = [Permit(protocol="udp"), Deny(protocol="tcp", destination_port=(20, 23)), Permit()]
        bench.configure(Access(a, 10), Access(b, 10), Acl(a, "ipv4", rules))
        for port in 20, 23, 21:
            packet = ipv4(protocol="tcp", destination_port=port)
            bench.send(a, broadcast(packet=packet)).is_dropped()

    @pytest.mark.acl
    @pytest.mark.requirement("HR-3", text='=HYPERLINK("x") <b>', source="@spec")
    @pytest.mark.scenario(covers=["vlan.port_vlan"])
    def test_range_too(bench):
        a, b = bench.ports(2)
        bench.configure(Access(a, 10), Access(b, 10))
        bench.send(a, broadcast()).arrives({b: Untagged()})

    @pytest.mark.stp
    def test_cheaper_way_wins(bench):
        a, b = bench.ports(2)
        bench.configure(Access(a, 10), Access(b, 10), SpanningTree(10, "stp"))
        bench.configure(StpPort(a, cost=100), StpPort(b, cost=50))
        bench.stp.hears(a, Bpdu(root=4096, cost=10, bridge=8192))
        bench.stp.hears(b, Bpdu(root=4096, cost=40, bridge=12288))
        bench.stp.reaches({a: ("alternate", "blocking"), b: ("root", "forwarding")}, within=12)

    @pytest.mark.requirement("HR-3")
    def test_needs_more(bench): bench.ports(99)
"""
LIST = """\
ID;Requirement
HR-1;Guests reach the uplink.
HR-2;Telnet is denied.
HR-9;Gäste bleiben unter sich.
"""
UPLINK = "test_guests_reach_the_uplink_whatever_kind_of_port_it_is"
