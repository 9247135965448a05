# What a bridge learns, and when it forgets. Steps are written as in a scenario.
version: 1
feature: fdb
depends_on: [vlan]

commands:
  pin: {text: "StaticMac(mac, vlan, port)", sets: [target]}
  ageing: {text: Ageing(seconds)}

parameters:
  address:
    values:
      broadcast: {says: a broadcast, means: broadcast}
      multicast: {says: a multicast, means: multicast}
      unicast: {says: a unicast, means: b}

  path:
    values:
      once: {says: to another port, means: [a, c]}
      and_back: {says: to another port and back, means: [a, c, a]}

  cause:
    values:
      flush:
        says: the table is flushed
        means: {step: {flush: mac_table}}
      flush_on_trunk:
        says: the table is flushed while it is behind a trunk
        means: {given: [{trunk: a, vlans: [blue], native: red}], step: {flush: mac_table}}
      link_down:
        says: its port goes down
        means:
          step: {configure: [{link: a, up: false}]}
          undo: {configure: [{link: a, up: true}]}
      ageing:
        says: it has been silent for the ageing time, and no sooner
        # Open vSwitch ages no faster than this.
        means: {given: [{ageing: 15}], step: {age_out: a, vlan: red}}

  trial:
    values:
      flush: {says: the table is flushed, means: {flush: mac_table}}
      impostor: {says: its address turns up on another port, means: {send: c, source: "02:68:69:6c:01:01"}}

  # Whom a frame is for, while other features are in use too.
  target:
    values:
      broadcast: {says: everyone, means: broadcast}
      unknown: {says: an unknown host, means: unknown_unicast}
      learned: {says: a learned host, means: learned}
      pinned: {says: a static address, means: pinned}

  # Its capacity is the profile's, unless a fact gives one.
  mac_entries:
    values:
      one_below: {says: one host fewer than the table should hold, means: -1}
      at_limit: {says: as many hosts as the table should hold, means: 0}
      one_above: {says: one host more than the table should hold, means: 1}

  topology:
    values:
      pair:
        says: two switches
        means: {switches: {west: [a, c, we], east: [b, d, ew]}, links: [[we, ew]]}

rules:
  learned_from:
    claim: "Frames to a host are flooded until it sends {address}, and then go to its port alone."
    source: IEEE 802.1Q, 8.7 (the learning process)
    recipe: learning
    applies_to: {address: all}

  every_port_learns:
    claim: Each port learns a host, also from a frame that is not flooded.
    source: IEEE 802.1Q, 8.7 (the learning process)
    recipe: learning_everywhere

  whole_address_is_compared:
    claim: A frame to an address that differs from a known one in any one byte is flooded.
    source: IEEE 802.1Q, 8.8.9 (querying the filtering database)
    recipe: near_misses

  filtered_frame_teaches_nothing:
    claim: The source of a frame that is filtered at ingress is not learned.
    source: IEEE 802.1Q, 8.6.2 (ingress filtering)
    recipe: filtered_source

  host_on_ingress_port:
    claim: A frame to a host behind the port that it came in on is not relayed.
    source: IEEE 802.1Q, 8.6.1 (active topology enforcement)
    recipe: same_port

  learned_per_vlan:
    claim: One address can be behind a different port in each VLAN.
    source: IEEE 802.1Q, 8.8.8 (independent VLAN learning)
    recipe: per_vlan

  host_moves:
    claim: "Frames follow a host that moves {path}."
    source: IEEE 802.1Q, 8.7 (the learning process)
    recipe: moving
    applies_to: {path: all}

  forgotten_after:
    claim: "A host is forgotten once {cause}, and is learned again when it speaks."
    source: IEEE 802.1Q, 8.8.3 (dynamic filtering entries)
    recipe: forgetting
    applies_to: {cause: all}

  static_survives:
    claim: "A static entry directs frames to a silent host, also after {trial}."
    source: IEEE 802.1Q, 8.8.1 (static filtering entries)
    recipe: static
    applies_to: {trial: all}

  static_is_moved_and_removed:
    claim: Frames follow a static entry as it is moved, and flood once it is removed.
    source: IEEE 802.1Q, 8.8.1 (static filtering entries)
    recipe: static_changed

  static_replaces_learned:
    claim: A static entry takes over from one that was learned on another port.
    source: IEEE 802.1Q, 8.8.1 (static filtering entries)
    recipe: pinned_late

  mac_capacity:
    claim: "With {mac_entries}, each is reached, and only a table that is over its size floods."
    source: IEEE 802.1Q, 8.7 (a full filtering database)
    recipe: mac_capacity
    applies_to: {mac_entries: all}

  host_roams:
    claim: "Frames follow a host that moves between {topology}."
    source: IEEE 802.1Q, 8.7 (the learning process)
    recipe: roaming
    applies_to: {topology: [pair]}
