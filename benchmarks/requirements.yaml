# Model-labelled, before any run. `violated_by`: the mock's faults that directly break the requirement; a true test of it catches at least one.
# `mentions`: the concrete values of the text that the test's script must contain.
version: 1
# The lexicon has been improved against these.
seen:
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
# Written apart from the lexicon. Move one up if it leads to a change there.
unseen:
  - id: vlan_13
    feature: vlan
    text: Untagged traffic from a PC on access port p1 in VLAN 215 has to appear on the p4 trunk tagged with VID 215.
    violated_by: [one_port_never_tags, trunks_are_mute]
    mentions: ["p1", "215", "p4"]
  - id: vlan_14
    feature: vlan
    text: A broadcast that comes in on a trunk should be flooded to every member port of its VLAN, including back out of the trunk it arrived on.
    contradicts: true
  - id: vlan_15
    feature: vlan
    text: Priority-tagged frames (VID 0) received on an access port are treated as belonging to that port's own VLAN.
    violated_by: [priority_tag_joins_vlan_1]
    mentions: ["0"]
  - id: vlan_16
    feature: vlan
    text: When VLAN 340 is pruned from a live uplink, its broadcasts must stop going out of that uplink while VLAN 350 carries on as before.
    violated_by: [pruned_vlan_still_leaves, trunk_sends_any_vlan, vlan_leak, late_leak, trunks_are_mute]
    mentions: ["340", "350"]
  - id: vlan_17
    feature: vlan
    text: Check that a unicast frame for a MAC address the switch has never seen is flooded within the sender's VLAN and nowhere else.
    violated_by: [unknown_unicast_leaks, mac_drops_unknown_unicast, vlan_leak, late_leak, one_port_leaks, leaks_now_and_then]
    mentions: []
  - id: vlan_18
    feature: vlan
    text: If the native VLAN of a trunk in service is changed from 60 to 70, untagged frames arriving there from then on end up in VLAN 70.
    violated_by: [stale_native, trunks_are_mute]
    mentions: ["60", "70"]
  - id: vlan_19
    feature: vlan
    text: Since the VID field is twelve bits wide, 4095 shall be usable as an ordinary data VLAN, with frames passing between trunks under that tag.
    contradicts: true
  - id: vlan_20
    feature: vlan
    text: The switch must not relay frames addressed to the LLDP group address 01:80:c2:00:00:0e, even to ports in the same VLAN.
    violated_by: [forwards_reserved]
    mentions: ["01:80:c2:00:00:0e"]

  - id: stp_13
    feature: stp
    text: While it is the root bridge and its hello time is 2 seconds, the switch is expected to send a BPDU out of each designated port at that interval.
    violated_by: [stp_hellos_are_slow, stp_silent_until_forwarding]
    mentions: ["2"]
  - id: stp_14
    feature: stp
    text: A port in the learning state shall record the source addresses it sees but not yet pass the frames on.
    violated_by: [stp_learning_port_does_not_learn, stp_skips_learning]
    mentions: []
  - id: stp_15
    feature: stp
    text: Given equal-cost paths to the root via p2 and p5, the root port has to be whichever one faces the neighbour with the lower bridge ID.
    violated_by: [stp_ignores_sender_bridge]
    mentions: ["p2", "p5"]
  - id: stp_16
    feature: stp
    text: To make the most of redundant uplinks, an alternate port must forward user traffic at the same time as the root port of the same spanning tree.
    contradicts: true
  - id: stp_17
    feature: stp
    text: Once another bridge has become root, the max age and forward delay we advertise downstream should be that bridge's values rather than the locally configured ones.
    violated_by: [stp_keeps_own_timers, stp_advertises_wrong_timers, stp_does_not_relay]
    mentions: []
  - id: stp_18
    feature: stp
    text: Make sure that a BPDU whose message age has already reached its max age cannot change the root, however good a priority it claims.
    violated_by: [stp_takes_stale_bpdu, stp_takes_malformed]
    mentions: []
  - id: stp_19
    feature: stp
    text: With legacy 802.1D and a forward delay of 6 seconds, a non-edge port that has just come up carries no data until two full forward delays have gone by, and then starts forwarding.
    violated_by: [stp_forward_delay_halved, stp_skips_learning, stp_never_forwards, stp_unblocks_at_once, stp_unicast_ignores_state]
    mentions: ["6"]
  - id: stp_20
    feature: stp
    text: With spanning tree running, each BPDU received on p1 is to be copied unmodified to all the other ports, just like any other multicast.
    contradicts: true

  - id: acl_13
    feature: acl
    text: An access list whose only entry denies host 10.44.0.9 shall let all other IPv4 traffic through, because anything unmatched is permitted by default.
    contradicts: true
  - id: acl_14
    feature: acl
    text: Blocking TFTP on UDP port 69 must not get in the way of permitted TCP traffic to the same port number.
    violated_by: [acl_tcp_is_udp, acl_last_rule_is_inert]
    mentions: ["69"]
  - id: acl_15
    feature: acl
    text: With an inbound list on p6 that denies ICMP and permits the rest, pings from that port are dropped but UDP still gets through.
    violated_by: [acl_icmp_is_not_filtered, acl_last_match_wins, acl_last_rule_is_inert]
    mentions: ["p6"]
  - id: acl_16
    feature: acl
    text: Deleting one deny line from an ACL that is in use should unblock the traffic it matched, with no need to re-apply the list.
    violated_by: [acl_removed_rule_lingers, acl_edit_is_ignored]
    mentions: []
  - id: acl_17
    feature: acl
    text: A permit for host 192.168.77.10 listed after a deny for 192.168.77.0/24 lets that host through, since the more specific entry takes precedence.
    contradicts: true
  - id: acl_18
    feature: acl
    text: Packets that a trunk's ingress ACL denies have to be discarded even when they arrive with an 802.1Q tag for VLAN 480.
    violated_by: [acl_skips_tagged]
    mentions: ["480"]
  - id: acl_19
    feature: acl
    text: Confirm that a deny for destination network 10.90.16.0/20 catches addresses at the very top of the block as well as at the bottom.
    violated_by: [acl_prefix_one_long, acl_last_match_wins]
    mentions: ["10.90.16.0/20"]
  - id: acl_20
    feature: acl
    text: Applying a second, different access list to p3 leaves the one already on p2 in force.
    violated_by: [acl_second_erases_first]
    mentions: ["p3", "p2"]
