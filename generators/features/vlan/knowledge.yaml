# What an IEEE 802.1Q bridge does to a frame. Every combination of values that a rule applies to
# becomes one case. In a tag, red is the VLAN under test and blue a second one that trunks carry;
# green is on the switch but not on the port, and grey is not on the switch at all.
version: 1
feature: vlan

commands:
  access: {text: "Access(port, vlan)", sets: [port, id]}
  trunk: {text: "Trunk(port, vlans, native)", sets: [port, id]}
  delete: {text: DeleteVlan(vlan), sets: [id]}

parameters:
  port:
    values:
      access: {says: an access port, means: {vlan: red}}
      trunk: {says: a trunk with no native VLAN, means: {vlans: [red, blue]}}
      native: {says: a trunk with a native VLAN, means: {vlans: [blue], native: red}}

  egress:
    values:
      access: {says: untagged on an access port, means: {vlan: red}}
      trunk: {says: tagged on a trunk, means: {vlans: [red, blue]}}
      native: {says: untagged on a trunk whose native VLAN it is, means: {vlans: [blue], native: red}}
      beside_native:
        says: tagged on a trunk with another native VLAN
        means: {vlans: [red], native: blue}

  outsider:
    values:
      access: {says: an access port in another VLAN, means: {vlan: blue}}
      trunk: {says: a trunk that does not carry it, means: {vlans: [blue]}}
      native: {says: a trunk that carries only its native VLAN, means: {native: blue}}

  tag:
    values:
      untagged: {says: an untagged frame, means: []}
      priority: {says: a priority-tagged frame, means: [{vlan: 0, priority: 5}]}
      null_tag: {says: a frame whose tag is all zeros, means: [0]}
      own: {says: "a frame tagged with the port's own VLAN", means: [red]}
      second: {says: a frame tagged with a second VLAN, means: [blue]}
      lowest_priority: {says: a tagged frame of priority 1, means: [{vlan: blue, priority: 1}]}
      highest_priority: {says: a tagged frame of priority 7, means: [{vlan: blue, priority: 7}]}
      drop_eligible: {says: a drop-eligible tagged frame, means: [{vlan: blue, dei: true}]}
      foreign: {says: a frame tagged with a VLAN that only other ports carry, means: [green]}
      unknown: {says: a frame tagged with a VLAN that does not exist, means: [grey]}
      vid_1: {says: a frame tagged with the default VLAN, means: [1]}
      vid_4095: {says: a frame tagged with the reserved id 4095, means: [4095]}
      own_over_second: {says: "a frame tagged with the port's VLAN over another", means: [red, blue]}
      second_over_own: {says: "a frame tagged with a second VLAN over the port's", means: [blue, red]}
      foreign_over_own: {says: "a frame tagged with a foreign VLAN over the port's", means: [green, red]}
      priority_over_second:
        says: a frame with a priority tag over a VLAN tag
        means: [{vlan: 0, priority: 3}, blue]
      three_tags: {says: a frame with three tags, means: [blue, green, red]}
      service: {says: a frame with an 802.1ad service tag, means: [{vlan: blue, service: true}]}
      service_over_own:
        says: a frame with an 802.1ad service tag over a VLAN tag
        means: [{vlan: blue, service: true}, red]

  address:
    values:
      broadcast: {says: a broadcast, means: broadcast}
      multicast: {says: a multicast, means: multicast}
      unknown_unicast: {says: a frame to an unknown host, means: unknown_unicast}
      past_reserved: {says: a frame to the first address past the reserved ones, means: "01:80:c2:00:00:10"}
      # The STP and pause addresses are left out: a frame to them could shut or stall a real port.
      slow_protocols: {says: a frame to the Slow Protocols address, means: "01:80:c2:00:00:02"}
      port_access: {says: a frame to the 802.1X address, means: "01:80:c2:00:00:03"}
      nearest_bridge: {says: a frame to the LLDP address, means: "01:80:c2:00:00:0e"}
      last_reserved: {says: a frame to the last reserved address, means: "01:80:c2:00:00:0f"}

  source:
    values:
      group: {says: a group source address, means: "03:68:69:6c:00:02"}

  size:
    values:
      smallest_tagged: {says: 42 bytes of payload, means: 42}
      odd: {says: 47 bytes of payload, means: 47}
      tag_reaches_1514: {says: 1496 bytes of payload, means: 1496}
      tag_passes_1514: {says: 1497 bytes of payload, means: 1497}
      largest: {says: 1500 bytes of payload, means: 1500}
      oversize: {says: 2000 bytes of payload, means: 2000}

  # Each id is tested against a neighbour that a truncated or shifted field would confuse it with.
  id:
    source: IEEE 802.1Q, 9.6 (VLAN tag control information)
    says: VLAN {}
    range: [1, 4094]
    reserved: [0, 4095]
    default: 1
    values:
      id_1: {says: VLAN 1, number: 1, means: [1, 2]}
      id_2: {says: VLAN 2, number: 2, means: [2, 258]}
      id_255: {says: VLAN 255, number: 255, means: [255, 256]}
      id_1001: {says: VLAN 1001, number: 1001, means: [1001, 1006]}
      id_2050: {says: VLAN 2050, number: 2050, means: [2050, 2]}
      id_4094: {says: VLAN 4094, number: 4094, means: [4094, 4093]}
      id_4096: {says: VLAN 4096, number: 4096, means: 4096}

  change:
    values:
      access_moved:
        says: an access port moves to another VLAN
        means: [{vlan: red}, {vlan: blue}]
      access_moved_back:
        says: an access port moves to another VLAN and back
        means: [{vlan: red}, {vlan: blue}, {vlan: red}]
      access_to_trunk:
        says: an access port becomes a trunk
        means: [{vlan: red}, {vlans: [red, blue]}]
      trunk_to_access:
        says: a trunk becomes an access port
        means: [{vlans: [red, blue]}, {vlan: red}]
      trunk_pruned:
        says: a VLAN is taken off a trunk
        means: [{vlans: [red, blue]}, {vlans: [blue]}]
      trunk_extended:
        says: a VLAN is added to a trunk
        means: [{vlans: [blue]}, {vlans: [red, blue]}]
      native_changed:
        says: the native VLAN changes
        means: [{vlans: [blue], native: red}, {vlans: [red], native: blue}]
      native_added:
        says: a tagged VLAN becomes the native one
        means: [{vlans: [red, blue]}, {vlans: [blue], native: red}]
      native_removed:
        says: the native VLAN becomes a tagged one
        means: [{vlans: [blue], native: red}, {vlans: [red, blue]}]

  topology:
    values:
      pair:
        says: two switches
        means: {switches: {west: [a, c, we], east: [b, d, ew]}, links: [[we, ew]]}

  # The two ends of the link between them.
  link:
    values:
      trunk:
        says: a trunk carries each VLAN to its own members
        means: [{vlans: [red, blue]}, {vlans: [red, blue]}]
      native:
        says: a trunk carries its native VLAN and a tagged one apart
        means: [{vlans: [blue], native: red}, {vlans: [blue], native: red}]
      pruned:
        says: a VLAN that one end of a trunk lacks does not cross it
        means: [{vlans: [red, blue]}, {vlans: [red]}]

rules:
  port_vlan:
    claim: "{tag} that enters {port} belongs to the port's untagged VLAN."
    source: IEEE 802.1Q, 6.9.1 (data indications)
    recipe: ingress
    applies_to: {port: [access, native], tag: [untagged, priority, null_tag, priority_over_second]}
    then: red

  tags_required:
    claim: "{tag} that enters {port} is dropped."
    source: IEEE 802.1Q, 6.9 (acceptable frame types)
    recipe: ingress
    applies_to: {port: [trunk], tag: [untagged, priority, null_tag, priority_over_second]}
    then: dropped

  outer_tag_decides:
    claim: "{tag} that enters {port} belongs to the VLAN of its outer tag, and to no other."
    source: IEEE 802.1Q, 6.9.1 (data indications)
    recipe: ingress
    applies_to: {port: [trunk, native], tag: [own, own_over_second]}
    then: red

  tag_is_kept:
    claim: "{tag} that enters {port} keeps its VLAN, its priority and any inner tags."
    source: IEEE 802.1Q, 6.9.2 (data requests) and 6.9.4 (regenerating priority)
    recipe: ingress
    applies_to:
      port: [trunk, native]
      tag: [second, lowest_priority, highest_priority, drop_eligible, second_over_own, three_tags]
    then: blue

  ingress_filter:
    claim: "{tag} that enters {port} is dropped."
    source: IEEE 802.1Q, 8.6.2 (ingress filtering) and 9.6 (reserved VID values)
    recipe: ingress
    applies_to:
      port: all
      tag: [foreign, unknown, vid_1, vid_4095, foreign_over_own]
    then: dropped

  own_tag_accepted:
    claim: "{tag} that enters {port} belongs to the port's VLAN."
    source: IEEE 802.1Q, 6.9 (admit all frames)
    recipe: ingress
    applies_to: {port: [access], tag: [own, own_over_second]}
    assumes: {access_accepts_own_tag: true}
    then: red

  own_tag_dropped:
    claim: "{tag} that enters {port} is dropped."
    source: IEEE 802.1Q, 6.9 (admit only untagged and priority-tagged frames)
    recipe: ingress
    applies_to: {port: [access], tag: [own, own_over_second]}
    assumes: {access_accepts_own_tag: false}
    then: dropped

  service_tag_is_payload:
    claim: "{tag} that enters {port} counts as untagged."
    source: IEEE 802.1Q, 5.5 (a C-VLAN component recognises only C-tags)
    recipe: ingress
    applies_to: {port: [access, native], tag: [service, service_over_own]}
    assumes: {service_tag_selects_vlan: false}
    then: red

  service_tag_is_no_tag:
    claim: "{tag} that enters {port} counts as untagged, and is dropped."
    source: IEEE 802.1Q, 5.5 (a C-VLAN component recognises only C-tags)
    recipe: ingress
    applies_to: {port: [trunk], tag: [service, service_over_own]}
    assumes: {service_tag_selects_vlan: false}
    then: dropped

  service_tag_decides:
    claim: "{tag} that enters {port} belongs to the VLAN of that tag."
    source: ovs-vswitchd.conf.db(5), VLAN Configuration
    recipe: ingress
    applies_to: {port: [trunk, native], tag: [service, service_over_own]}
    assumes: {service_tag_selects_vlan: true}
    then: blue

  service_tag_filtered:
    claim: "{tag} for another VLAN that enters {port} is dropped."
    source: ovs-vswitchd.conf.db(5), VLAN Configuration
    recipe: ingress
    applies_to: {port: [access], tag: [service, service_over_own]}
    assumes: {service_tag_selects_vlan: true}
    then: dropped

  member_receives:
    claim: "A frame from {port} leaves its VLAN {egress}."
    source: IEEE 802.1Q, 8.8.2 (member set and untagged set)
    recipe: egress
    applies_to: {port: [access, trunk], egress: all}

  egress_filter:
    claim: "A VLAN's frames never leave {outsider}."
    source: IEEE 802.1Q, 8.6.4 (egress filtering)
    recipe: egress
    applies_to: {outsider: all}

  flooding:
    claim: "{address} that enters {port} reaches the other members of its VLAN, and no one else."
    source: IEEE 802.1Q, 8.6.3 (frame filtering)
    recipe: flooding
    applies_to:
      port: [access, trunk]
      address: [broadcast, multicast, unknown_unicast, past_reserved]
    then: red

  reserved_address:
    claim: "{address} that enters {port} is not relayed."
    source: IEEE 802.1Q, 8.6.3 (reserved addresses)
    recipe: ingress
    applies_to:
      port: [access]
      address: [slow_protocols, port_access, nearest_bridge, last_reserved]
    then: dropped

  source_forwarded:
    claim: "A broadcast from {source} is relayed in its VLAN."
    source: IEEE 802.1Q, 8.7 (only individual addresses are learned)
    recipe: ingress
    applies_to: {source: [group]}
    assumes: {forwards_group_source: true}
    then: red

  source_dropped:
    claim: "A broadcast from {source} is dropped."
    source: IEEE 802.3, 3.2.3 (a source address is an individual one)
    recipe: ingress
    applies_to: {source: [group]}
    assumes: {forwards_group_source: false}
    then: dropped

  known_host:
    claim: "A frame to a host known behind {port} leaves that port alone."
    source: IEEE 802.1Q, 8.7 (learning) and 8.6.3 (frame filtering)
    recipe: known_host
    applies_to: {port: all}

  host_in_other_vlan:
    claim: "A frame to a host known behind {outsider} stays in its own VLAN."
    source: IEEE 802.1Q, 8.8.8 (independent VLAN learning)
    recipe: known_host
    applies_to: {outsider: [access, trunk]}

  frame_size:
    claim: "A frame with {size} that enters {port} arrives whole, with its tag and without."
    source: IEEE 802.3, 3.2.7 and IEEE 802.1Q, annex G (padding and frame sizes)
    recipe: ingress
    applies_to: {port: [access, trunk], size: all}
    excludes: [{size: oversize}]
    then: red

  too_long:
    claim: "A frame with {size} is dropped."
    source: IEEE 802.1Q, 6.5.8 (maximum service data unit size)
    recipe: ingress
    applies_to: {size: [oversize]}
    assumes: {drops_oversize: true}
    then: dropped

  usable:
    claim: "{id} carries frames, and stays apart from its neighbour."
    source: IEEE 802.1Q, 9.6 (VLAN tag control information)
    recipe: vlan_id
    applies_to: {id: inside}

  refused:
    claim: "{id} is refused on {port}, which then works as before."
    source: IEEE 802.1Q, 9.6 (reserved VID values)
    recipe: refusal
    applies_to: {port: all, id: outside}

  live:
    claim: "Once {change}, frames follow the new setting and the old behaviour is gone."
    source: IEEE 802.1Q, 8.8.2 (static VLAN registration entries)
    recipe: live_change
    applies_to: {change: all}

  among_access_ports:
    claim: "Once {change} among access ports, frames follow the new setting."
    source: https://github.com/sonic-net/sonic-buildimage/issues/8465
    recipe: lone_change
    applies_to: {change: [access_to_trunk, trunk_to_access]}

  host_forgotten:
    claim: "Once {change}, frames to a host that was behind that port flood in its old VLAN."
    source: https://github.com/sonic-net/sonic-buildimage/issues/7538
    recipe: forgotten_host
    applies_to: {change: [access_moved, trunk_pruned]}

  deleted_vlan:
    claim: "A deleted VLAN carries nothing to or from {port}, and other VLANs go on."
    source: IEEE 802.1Q, 8.8.2 (static VLAN registration entries)
    recipe: deletion
    applies_to: {port: all}

  every_port_keeps_vlans_apart:
    claim: Each port in turn works as an access port and as a trunk, and gets no other VLAN's frames.
    source: IEEE 802.1Q, 8.8.2 (member set and untagged set)
    recipe: every_port

  trunk_carries_many_vlans:
    claim: A trunk carries each of many VLANs both ways, and none of them leaks.
    source: IEEE 802.1Q, 8.8.2 (member set and untagged set)
    recipe: many_vlans

  across:
    claim: "Between {topology}, {link}."
    source: IEEE 802.1Q, 8.6.2 (ingress filtering) and 8.6.4 (egress filtering)
    recipe: across
    applies_to: {topology: [pair], link: all}
