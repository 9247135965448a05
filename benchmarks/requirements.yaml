# Model-labelled, before any run. `violated_by`: the mock's faults that directly break the requirement; a true test of it catches at least one.
# `mentions`: the concrete values of the text that the test's script must contain.
version: 1
requirements:
  - id: vlan_01
    feature: vlan
    text: Broadcasts from a host in VLAN 110 must never be seen on an access port in VLAN 120.
    violated_by: [vlan_leak, late_leak]
    mentions: ["110", "120"]
  - id: vlan_02
    feature: vlan
    text: The 802.1Q header shall be removed before traffic from the uplink trunk is delivered to an end station on an access port.
    violated_by: [keeps_tag_on_access]
    mentions: []
  - id: vlan_03
    feature: vlan
    text: If a frame turns up on a trunk with a VLAN ID that isn't in that trunk's allowed list, the switch discards it on ingress.
    violated_by: [trunk_admits_any_vlan, no_ingress_filter]
    mentions: []
  - id: vlan_04
    feature: vlan
    text: With p3 set up as a trunk whose native VLAN is 99, VLAN 99 traffic goes out of p3 without a tag.
    violated_by: [native_leaves_tagged]
    mentions: ["p3", "99"]
  - id: vlan_05
    feature: vlan
    text: A frame tagged for any VLAN that exists on the switch shall be accepted on every access port and forwarded in the VLAN its tag names.
    contradicts: true
  - id: vlan_06
    feature: vlan
    text: Voice frames marked CoS 5 must keep their priority marking from one trunk to the next.
    violated_by: [drops_priority, priority_loses_low_bit]
    mentions: ["5"]
  - id: vlan_07
    feature: vlan
    text: After a user port has been reassigned to a different VLAN, it no longer receives flooded traffic from the one it used to be in.
    violated_by: [stale_membership]
    mentions: []
  - id: vlan_08
    feature: vlan
    text: Deleting a VLAN shall stop all forwarding between the ports that were assigned to it.
    violated_by: [deleted_vlan_forwards, orphan_joins_vlan_1]
    mentions: []
  - id: vlan_09
    feature: vlan
    text: The highest usable VLAN ID, 4094, is carried between two trunk ports like any other.
    violated_by: [vlan_4094_is_dead, vid_loses_top_bit]
    mentions: ["4094"]
  - id: vlan_10
    feature: vlan
    text: Two access ports, one in VLAN 30 and one in VLAN 40, must receive each other's broadcasts without any router being involved.
    contradicts: true
  - id: vlan_11
    feature: vlan
    text: Operators must be able to add a VLAN to a trunk that is already passing traffic and have the new VLAN work straight away.
    violated_by: [added_vlan_is_not_carried]
    mentions: []
  - id: vlan_12
    feature: vlan
    text: Verify that a tagged frame with a full 1500-byte payload is not dropped as oversize when it is received on a trunk.
    violated_by: [tag_counts_against_mtu, mtu_one_short]
    mentions: ["1500"]

  - id: stp_01
    feature: stp
    text: Where the root bridge can be reached through two ports, the one with the lower total path cost shall be chosen as root port.
    violated_by: [stp_ignores_cost]
    mentions: []
  - id: stp_02
    feature: stp
    text: No user traffic may enter or leave through a port that spanning tree has blocked.
    violated_by: [stp_blocked_port_forwards, stp_blocks_only_vlan_1, stp_blocked_port_transmits]
    mentions: []
  - id: stp_03
    feature: stp
    text: When the root's BPDUs stop arriving, the switch ages out the stored information within max age and takes over as root itself.
    violated_by: [stp_never_expires, stp_expires_late]
    mentions: []
  - id: stp_04
    feature: stp
    text: The bridge with the numerically highest priority wins the root election, so a switch at 32768 shall stay root when a neighbour announces 4096.
    contradicts: true
  - id: stp_05
    feature: stp
    text: BPDU guard is enabled on edge port p2, and the port must be taken out of service as soon as any BPDU is received there.
    violated_by: [stp_guard_ignored, stp_disabled_port_forwards]
    mentions: ["p2"]
  - id: stp_06
    feature: stp
    text: A customer's bridge advertising a superior root shall not be able to turn a root-guarded port into our root port.
    violated_by: [stp_root_guard_ignored]
    mentions: []
  - id: stp_07
    feature: stp
    text: In RSTP mode, a proposal from a better root is answered with an agreement on the same port.
    violated_by: [stp_never_agrees]
    mentions: []
  - id: stp_08
    feature: stp
    text: For interoperability with older equipment, an RSTP port that hears 802.1D BPDUs must itself switch to sending 802.1D BPDUs.
    violated_by: [stp_no_fallback]
    mentions: []
  - id: stp_09
    feature: stp
    text: If someone patches two ports of the switch together, spanning tree blocks one of them.
    violated_by: [stp_self_loop_undetected]
    mentions: []
  - id: stp_10
    feature: stp
    text: Under classic 802.1D, data frames received on a port in the listening state are forwarded to the rest of the VLAN.
    contradicts: true
  - id: stp_11
    feature: stp
    text: On loss of the root port's link, RSTP shall move the alternate port to forwarding immediately, without waiting for the forward delay.
    violated_by: [stp_slow_failover]
    mentions: []
  - id: stp_12
    feature: stp
    text: Topology change notifications received on a designated port must be acknowledged.
    violated_by: [stp_no_tcn_ack, stp_rapid_ignores_tcn]
    mentions: []

  - id: acl_01
    feature: acl
    text: An ingress ACL on p1 shall block Telnet (TCP port 23) while leaving SSH (TCP port 22) working.
    violated_by: [acl_ignores_destination_port, acl_last_match_wins, acl_last_rule_is_inert]
    mentions: ["p1", "23", "22"]
  - id: acl_02
    feature: acl
    text: IPv4 packets that match none of the entries in the port's access list are dropped.
    violated_by: [acl_no_implicit_deny]
    mentions: []
  - id: acl_03
    feature: acl
    text: Entries must be evaluated top-down, so a permit placed above an overlapping deny lets the packet through.
    violated_by: [acl_deny_wins, acl_last_match_wins]
    mentions: []
  - id: acl_04
    feature: acl
    text: The filter must reject packets sourced from 172.20.8.0/22 without affecting sources in the neighbouring subnets.
    violated_by: [acl_prefix_one_short, acl_ignores_source]
    mentions: ["172.20.8.0/22"]
  - id: acl_05
    feature: acl
    text: When a packet matches several entries of an ACL, the last matching entry shall determine whether it is forwarded.
    contradicts: true
  - id: acl_06
    feature: acl
    text: A deny for UDP destination ports 5000 through 5010 covers the whole range, including both end values.
    violated_by: [acl_range_excludes_end, acl_range_is_inert]
    mentions: ["5000", "5010"]
  - id: acl_07
    feature: acl
    text: IPv6 traffic shall not be affected by an IPv4 access list, even one that denies everything.
    violated_by: [acl_ipv4_catches_ipv6]
    mentions: []
  - id: acl_08
    feature: acl
    text: Once the ACL is taken off an interface, the traffic it had been blocking flows again.
    violated_by: [acl_emptied_list_lingers]
    mentions: []
  - id: acl_09
    feature: acl
    text: Port filtering has to survive a shut/no shut, with denied packets still being dropped after the link comes back.
    violated_by: [acl_lost_on_link_flap]
    mentions: []
  - id: acl_10
    feature: acl
    text: An inbound ACL applied only to p2 must also drop matching packets that enter on p3 and leave on p4.
    contradicts: true
  - id: acl_11
    feature: acl
    text: For auditing, every packet discarded by a deny entry shall be reflected in that entry's hit counter.
    violated_by: [acl_counts_only_permits, acl_counters_stuck]
    mentions: []
  - id: acl_12
    feature: acl
    text: Hosts behind the filtered port can reach IPv6 destinations in 2001:db8:50::/48 and no other IPv6 destination.
    violated_by: [acl_ipv6_ignores_destination, acl_ipv6_no_implicit_deny, acl_no_implicit_deny]
    mentions: ["2001:db8:50::/48"]
