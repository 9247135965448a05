# Which frames pass between isolated (protected) ports. IEEE 802.1Q has no such setting, so the
# sources are the manuals of those who have it. Steps are written as in a scenario.
version: 1
feature: isolation
depends_on: [vlan, fdb]

commands:
  isolate: {text: "Isolated(port, enabled)"}

parameters:
  traffic:
    values:
      broadcast: {says: a broadcast, means: broadcast}
      multicast: {says: a multicast, means: multicast}
      unknown: {says: an unknown unicast, means: unknown_unicast}

  host:
    values:
      learned: {says: a learned host, means: learned}
      pinned: {says: a static address, means: pinned}

  event:
    values:
      link_flap:
        says: its link has been down
        means: [{configure: [{link: a, up: false}]}, {configure: [{link: a, up: true}]}]
      new_mode:
        says: it has become a trunk
        means: [{configure: [{trunk: a, vlans: [blue], native: red}]}]
      new_vlan:
        says: it has been in another VLAN
        means: [{configure: [{access: a, vlan: blue}]}, {configure: [{access: a, vlan: red}]}]

  topology:
    values:
      pair:
        says: two switches
        means: {switches: {west: [a, c, we], east: [b, d, ew]}, links: [[we, ew]]}

rules:
  isolated_ports_flood:
    claim: "From an isolated port, {traffic} reaches the ordinary ports alone."
    source: &cisco Catalyst 2960-X Security Configuration Guide, IOS 15.0(2)EX (Protected Ports)
    recipe: isolated_flood
    applies_to: {traffic: all}

  isolated_ports_drop_unicast:
    claim: "A frame from one isolated port to {host} on another goes nowhere."
    source: *cisco
    recipe: isolated_unicast
    applies_to: {host: all}

  isolated_port_talks_to_ordinary:
    claim: Frames pass both ways between an isolated port and an ordinary one, and hosts are learned.
    source: ovs-vswitchd.conf.db(5), the Port table's column protected
    recipe: isolated_and_ordinary

  isolated_ports_all_apart:
    claim: Any three isolated ports are all kept from each other.
    source: &linux bridge(8), the flag isolated of bridge link set
    recipe: isolated_in_turn

  isolated_trunks:
    claim: Isolated trunks are kept apart in each of their VLANs, tagged or native.
    source: &always ovs-vswitchd.conf.db(5), where protected depends on no other column of a port
    recipe: isolated_trunks

  isolation_is_set_and_lifted:
    claim: Hosts that were talking stop once both ports are isolated, and resume once one is not.
    source: *linux
    recipe: isolated_for_a_while

  isolation_survives:
    claim: "A port is still isolated after {event}."
    source: *always
    recipe: isolated_through
    applies_to: {event: all}

  isolation_is_local:
    claim: "Isolated ports on {topology} reach each other over an ordinary link."
    source: Catalyst 3750-X and 3560-X Software Configuration Guide (Configuring Protected Ports)
    recipe: isolated_across
    applies_to: {topology: [pair]}
