# Spanning tree. A story tells what happens to the ports of one switch, whose priority is 32768, and
# the roles that they must then have. `through` lists the states on the way, which are checked too;
# `until` cuts the way short for the next event, with frames only if it is `probed`. `becomes` gives
# port `a` new settings, and `priority` the switch. A BPDU under `once` comes before the one under
# `hear`. `calm` waits for word of a topology change to end, after which the switch `remembers` a
# host. `stops` names a port that must stop forwarding on the way. A `disputed` port may learn.
version: 1
feature: stp
depends_on: [vlan]

commands:
  run: {text: "SpanningTree(vlan, mode)", sets: [mode]}
  take_part: {text: "StpPort(port, cost, priority, edge, bpdu_guard, root_guard)", sets: [tree]}

parameters:
  mode:
    values:
      stp: {says: In 802.1D, means: stp}
      rstp: {says: In RSTP, means: rstp}

  story:
    values:
      port_comes_up:
        says: a port that comes up forwards only after its timers
        means:
          events:
            - {link: false, roles: {a: disabled}}
            - {link: true, through: {stp: [listening, learning], rstp: [learning]}, roles: {a: designated}}
            - {link: false, roles: {a: disabled}}
      worse_root:
        says: the switch stays the root when a neighbour has a worse priority
        means:
          events:
            - {hear: {a: {root: 61440}}, roles: {a: designated}}
      better_root:
        says: a better root is taken and passed on, and given up when it falls silent
        means:
          ports: &two {a: {}, b: {}}
          events:
            - {hear: {a: {root: 4096}}, roles: {a: root, b: designated}}
            - {hear: {a: null}, roles: {a: designated, b: designated}}
      lower_root_wins:
        says: the better of two roots wins, whatever the cost
        means:
          ports: *two
          events:
            - {hear: {a: {root: 8192}, b: {root: 4096, cost: 900, bridge: 12288}}, roles: {a: designated, b: root}}
      lower_cost_wins:
        says: the cheaper way to the root wins, with the port's own cost counted
        means:
          ports: {a: {cost: 100}, b: {cost: 50}}
          events:
            - hear: {a: {cost: 10, bridge: 8192}, b: {cost: 40, bridge: 12288}}
              roles: &b_wins {a: alternate, b: root}
      far_root:
        says: a cost that needs all of its 32 bits is passed on whole, and loses to a lower one
        means:
          ports: *two
          events:
            - {hear: {a: {cost: 3000000000, bridge: 8192}}, roles: {a: root, b: designated}}
            - {hear: {b: {cost: 2000000000, bridge: 12288}}, until: forwarding, roles: {a: designated, b: root}}
      lower_bridge_wins:
        says: at equal cost, the better neighbour wins
        means:
          ports: *two
          events:
            - {hear: {a: {cost: 10, bridge: 12288}, b: {cost: 10, bridge: 8192}}, roles: *b_wins}
      lower_sender_port_wins:
        says: of two links to one neighbour, the one to its lower port wins
        means:
          ports: *two
          events:
            - {hear: {a: {port: 2}, b: {port: 1}}, roles: *b_wins}
      lower_own_port_wins:
        says: of two ports that hear the same, the one with the lower priority wins
        means:
          ports: {a: {}, b: {priority: 64}}
          events:
            - {hear: {a: {}, b: {}}, roles: *b_wins}
      alternate_takes_over:
        says: a forwarding port blocks for a better path, and takes over when that expires
        means:
          ports: *two
          events:
            - {hear: {a: {port: 2}}, roles: {a: root, b: designated}}
            - {hear: {b: {port: 1}}, roles: *b_wins}
            - {hear: {b: null}, through: &timers {stp: [listening, learning]}, roles: {a: root, b: designated}}
      blocked_port_recovers:
        says: a blocked port forwards again once its neighbour's word has expired
        means:
          ports: *two
          events:
            - {hear: {a: {port: 2}, b: {port: 1}}, roles: *b_wins}
            - {hear: {a: null}, through: *timers, roles: {a: designated, b: root}}
      stopped_while_listening:
        says: a port that is still listening stops for a lost link, or for a better bridge
        means:
          ports: *two
          events:
            - {link: false, hear: {b: {port: 1}}, roles: &a_is_down {a: disabled, b: root}}
            - {link: true, until: listening, roles: {a: designated}}
            - {link: false, roles: *a_is_down}
            - {link: true, until: listening, roles: {a: designated}}
            - {hear: {a: {port: 2}}, roles: *b_wins}
            - {link: false, roles: *a_is_down}
      stopped_while_learning:
        says: a port that is still learning stops for a lost link, or for a better bridge
        means:
          ports: *two
          events:
            - {link: false, hear: {b: {port: 1}}, roles: *a_is_down}
            - {link: true, until: learning, roles: {a: designated}}
            - {link: false, roles: *a_is_down}
            - {link: true, until: learning, roles: {a: designated}}
            - {hear: {a: {port: 2}}, roles: *b_wins}
            - {link: false, roles: *a_is_down}
      root_port_fails:
        says: when the root port loses its link, the alternate port takes over
        means:
          ports: *two
          events:
            - {hear: {a: {port: 1}, b: {port: 2}}, roles: {a: root, b: alternate}}
            - {link: false, through: *timers, roles: *a_is_down}
      self_loop:
        says: of two ports that share a link, the worse blocks until the link is gone
        means:
          ports: &b_first {a: {}, b: {priority: 64}}
          events:
            - {roles: &both {a: designated, b: designated}}
            - {hear: {a: b}, roles: {a: backup, b: designated}}
            - {hear: {a: null}, roles: *both}
      backup_takes_over:
        says: a backup port becomes the way to a root that it hears, and can lose its link
        means:
          ports: *b_first
          events:
            - {hear: {a: b}, roles: &a_backs_up {a: backup, b: designated}}
            - {link: false, roles: {a: disabled, b: designated}}
            - {link: true, roles: *a_backs_up}
            - {hear: {a: {}}, roles: {a: root, b: designated}}
      backup_yields:
        says: a backup port becomes an alternate one when it hears a better bridge
        means:
          ports: {a: {}, b: {priority: 64}, d: {}}
          events:
            - {hear: {d: {port: 1}, a: b}, roles: {a: backup, b: designated, d: root}}
            - {hear: {a: {port: 2}}, roles: {a: alternate, b: designated, d: root}}
      change_flushes:
        says: a topology change from the root makes the switch forget the hosts on its other ports
        means:
          ports: *two
          events:
            - {hear: {a: {}}, roles: {a: root, b: designated}}
            - {forgets: b, hear: {a: {purpose: change}}, roles: {a: root, b: designated}}
      malformed_bpdus:
        says: BPDUs that are cut short, of another protocol or type, or already expired do nothing
        means:
          events:
            - {roles: &a_stays {a: designated}}
            - {hear: {a: {flaw: short}}, roles: *a_stays}
            - {hear: {a: {flaw: protocol}}, roles: *a_stays}
            - {hear: {a: {flaw: type}}, roles: *a_stays}
            - {hear: {a: {flaw: expired}}, roles: *a_stays}
      notification:
        says: a topology change notification is acknowledged
        means:
          events:
            - {roles: *a_stays}
            - {hear: {a: {purpose: notification}}, roles: *a_stays}
      proposal:
        says: a proposal from a better root is agreed to, and the port forwards at once
        means:
          events:
            - {link: false, roles: {a: disabled}}
            - {link: true, hear: {a: {purpose: proposal}}, roles: {a: root}}
      agreement:
        says: a port whose proposal is agreed to forwards at once
        means:
          events:
            - {link: false, roles: {a: disabled}}
            - {link: true, hear: {a: {purpose: agreement, bridge: 61440}}, roles: *a_stays}
      legacy_neighbour:
        says: a port that hears 802.1D falls back to it
        means:
          events:
            - {roles: *a_stays}
            - {hear: {a: {root: 61440, legacy: true}}, roles: *a_stays}
      neighbour_upgrades:
        says: a port that has fallen back to 802.1D returns to RSTP with its neighbour
        means:
          events:
            - {roles: *a_stays}
            - {hear: {a: {root: 61440, legacy: true}}, roles: *a_stays}
            - {hear: {a: {root: 61440}}, roles: *a_stays}
      legacy_notification:
        says: a topology change notification from an 802.1D neighbour is acknowledged
        means:
          events:
            - {roles: *a_stays}
            - {hear: {a: {purpose: notification, legacy: true}}, roles: *a_stays}
      neighbour_loses_root:
        says: the switch becomes the root, in its time, once its neighbour claims a worse one
        means:
          events:
            - {hear: {a: {cost: 10, bridge: 61440}}, roles: {a: root}}
            - {hear: {a: {root: 61440}}, roles: *a_stays}
      root_sets_timers:
        says: the root's timers are used and passed on, and its word lasts for the rest of its age
        means:
          ports: *two
          events:
            - {link: false, hear: {b: {age: 4, max_age: 12, forward_delay: 7}}, roles: *a_is_down}
            - {link: true, roles: {a: designated, b: root}}
            - {hear: {b: null}, roles: *both}
      unusual_bpdus:
        says: a BPDU with more bytes than it needs is heeded, and a flood of them is not answered in kind
        means:
          events:
            - {hear: {a: {root: 61440, per_hello: 10}}, calm: true, roles: *a_stays}
            - {hear: {a: {longer: true}}, roles: {a: root}}
      oldest_word:
        says: a BPDU that is a second short of its maximum age is heeded
        means:
          events:
            - {hear: {a: {age: 5}}, roles: {a: root}}
      root_tells_of_changes:
        says: the root tells of a port that starts to forward, for a time, and then ages hosts as usual
        means:
          ports: *two
          events:
            - {link: false, calm: true, roles: {a: disabled, b: designated}}
            - {link: true, calm: true, remembers: b, roles: *both}
      root_is_notified:
        says: the root tells of a change that an 802.1D neighbour reports, for a time
        means:
          ports: *two
          events:
            - {hear: &old_neighbour {a: {root: 61440, legacy: true}}, calm: true, roles: *both}
            - {once: {a: {purpose: notification, legacy: true}}, hear: *old_neighbour, calm: true, roles: *both}
      root_is_told:
        says: a port that starts to forward is reported to an 802.1D root, until that acknowledges it
        means:
          ports: *two
          events:
            - {link: false, hear: &acknowledges {b: {purpose: acknowledgement, legacy: true}}, calm: true, roles: *a_is_down}
            - {link: true, calm: true, roles: &b_leads {a: designated, b: root}}
      old_root_is_told:
        says: a port that starts to forward is reported to an 802.1D root, for a time
        means:
          ports: *two
          events:
            - {link: false, hear: {b: {legacy: true}}, calm: true, roles: *a_is_down}
            - {link: true, calm: true, roles: *b_leads}
      notification_is_passed_on:
        says: a notification goes on to the root, a port that blocks is reported, and so is a lost root
        means:
          ports: *two
          events:
            - {hear: *acknowledges, calm: true, roles: *b_leads}
            - {once: {a: {purpose: notification}}, hear: {a: null}, calm: true, roles: *b_leads}
            - {hear: {a: {port: 2}}, calm: true, roles: *b_wins}
            - {link: false, calm: true, roles: *a_is_down}
            - {hear: {b: null}, calm: true, roles: {a: disabled, b: designated}}
      change_is_passed_on:
        says: word of a change goes to each other port that forwards, and a port that stops is no change
        means:
          ports: *two
          events:
            - {hear: {b: {}}, calm: true, roles: *b_leads}
            - {once: {b: {purpose: change}}, hear: {b: {}}, calm: true, roles: *b_leads}
            - {link: false, calm: true, roles: *a_is_down}
            - {link: true, calm: true, roles: *b_leads}
            - {hear: {a: {port: 2}}, calm: true, roles: *b_wins}
      edge_is_no_change:
        says: an edge port that comes up is no topology change
        means:
          ports: {a: {edge: true}, b: {}}
          events:
            - {link: false, calm: true, roles: {a: disabled, b: designated}}
            - {link: true, calm: true, roles: *both}
      sync:
        says: the other ports stop before a proposal of a worse path is agreed to
        means:
          ports: *two
          events:
            - {hear: {b: {cost: 10, bridge: 8192}}, roles: *b_leads}
            - hear: {b: {cost: 500, bridge: 8192, purpose: proposal}}
              <<: &a_stops {stops: a, through: {rstp: [learning]}}
              roles: *b_leads
      old_root_port_stops:
        says: the old root port stops before an alternate one takes its place
        means:
          ports: *two
          events:
            - {hear: {a: {root: 8192, port: 1}, b: {root: 8192, port: 2}}, roles: {a: root, b: alternate}}
            - {hear: {b: {root: 4096}}, <<: *a_stops, roles: *b_leads}
      dispute:
        says: a port stops for as long as a worse neighbour that cannot hear it claims the link
        means:
          events:
            - {roles: *a_stays}
            - {hear: {a: {root: 61440, purpose: dispute}}, disputed: true, roles: *a_stays}
            - {hear: {a: {root: 61440}}, roles: *a_stays}
      priority_lowered:
        says: the switch becomes the root once its own priority is the best
        means:
          events:
            - {hear: {a: {root: 8192}}, roles: {a: root}}
            - {priority: 4096, roles: *a_stays}
      cost_raised:
        says: the root port gives way once its cost is raised
        means:
          ports: *two
          events:
            - {hear: {a: {cost: 10, bridge: 8192}, b: {cost: 10, bridge: 12288}}, roles: {a: root, b: alternate}}
            - {becomes: {cost: 200}, roles: *b_wins}
      made_edge_while_waiting:
        says: a port that is made an edge port before it forwards then gets its frames
        means:
          events:
            - {link: false, roles: {a: disabled}}
            - {link: true, until: learning, probed: true, roles: *a_stays}
            - {becomes: {edge: true}, roles: *a_stays}
      edge_port:
        says: an edge port forwards as it comes up, and blocks like any other once it hears a bridge
        means:
          ports: {a: {edge: true}, b: {}}
          events:
            - {link: false, hear: {b: {port: 1}}, roles: {a: disabled, b: root}}
            - {link: true, roles: {a: designated, b: root}}
            - {hear: {a: {port: 2}}, roles: *b_wins}
      bpdu_guard:
        says: BPDU guard shuts a port that hears any bridge
        means:
          ports: {a: {bpdu_guard: true}}
          events:
            - {roles: *a_stays}
            - {hear: {a: {root: 61440}}, roles: {a: disabled}}
      root_guard:
        says: root guard blocks a port for as long as it hears a better root
        means:
          ports: {a: {root_guard: true}}
          events:
            - {roles: *a_stays}
            - {hear: {a: {}}, guarded: true, roles: *a_stays}
            - {hear: {a: null}, roles: *a_stays}

  # The root is `north`. Of the link between the other two, the end on `west` blocks.
  topology:
    values:
      ring:
        says: a ring of three
        means:
          switches: {north: [a, ne, nw], east: [b, en, ew], west: [c, wn, we]}
          links: [[ne, en], [ew, we], [wn, nw]]

  traffic:
    values:
      broadcast: {says: broadcasts, means: false}
      unicast: {says: unicasts to a silent host, means: true}

  # What the tree makes of port `a`, while other features are in use too.
  tree:
    values:
      off: {says: no spanning tree, idle: true}
      root:
        says: the port forwarding as RSTP's root port
        means: {mode: rstp, ports: [a], events: [{hear: {a: {}}, roles: {a: root}}]}
      blocked:
        says: the port blocked by 802.1D
        means:
          mode: stp
          ports: [a, d]
          events: &a_blocks [{hear: {a: {port: 2}, d: {port: 1}}, roles: {a: alternate, d: root}}]
      discarding:
        says: the port blocked by RSTP
        means: {mode: rstp, ports: [a, d], events: *a_blocks}
      beside:
        says: another port blocked by RSTP
        means:
          mode: rstp
          ports: [c, d]
          events: [{hear: {c: {port: 2}, d: {port: 1}}, roles: {c: alternate, d: root}}]

# `play` holds events as in a story. The last is the trigger, and `{}` lets a timer run. Port `a`
# only ever hears the root's port 2 or an echo of `b`, and `d` hears the root's port 1 or nothing.
machines:
  stp_state:
    source: IEEE 802.1D-1998, 8.4. A port that comes up is blocking for no time.
    start: forwarding
    recipe: walk
    given: {mode: stp, watch: state, ports: &a_and_d {a: {}, d: {}}, event: &d_hears {hear: {d: {port: 1}}}}
    transitions:
      - {old: disabled, new: listening, trigger: the link comes up, play: [&up {link: true}]}
      - old: blocking
        new: listening
        trigger: the port becomes root or designated
        play: [&a_silent {hear: {a: null}}]
      - {old: listening, new: learning, <<: &timer {trigger: a timer ends, timer: forward delay, play: [{}]}}
      - {old: learning, new: forwarding, <<: *timer}
      - old: listening
        new: blocking
        <<: &blocks {trigger: the port becomes alternate, play: [&a_hears {hear: {a: {port: 2}}}]}
      - {old: learning, new: blocking, <<: *blocks}
      - {old: forwarding, new: blocking, <<: *blocks}
      - old: blocking
        <<: &down {new: disabled, trigger: the link goes down, play: [&cut {link: false, hear: {a: null}}]}
      - {old: listening, <<: *down}
      - {old: learning, <<: *down}
      - {old: forwarding, <<: *down}
  stp_role:
    source: IEEE 802.1D-1998, 8.6.8 (root selection) and 8.6.9 (designated port selection)
    start: designated
    recipe: walk
    given: {mode: stp, watch: role, ports: *a_and_d}
    transitions:
      - &comes_up {old: disabled, new: designated, trigger: the link comes up, play: [*up]}
      - &finds_root
        old: designated
        new: root
        trigger: it hears the best way to the root
        play: [&d_silent {hear: {d: null}}, *a_hears]
      - &yields
        old: designated
        new: alternate
        trigger: it hears a better bridge
        guard: another port is the root port
        play: [*d_hears, *a_hears]
      - old: root
        <<: &ages {new: designated, trigger: what it heard expires, timer: max age, play: [*a_silent]}
      - &displaced {old: root, new: alternate, trigger: another port hears a better way, play: [*d_hears]}
      - &takes_over {old: alternate, new: root, trigger: the root port's way is lost, play: [*d_silent]}
      - {old: alternate, <<: *ages}
      - {old: designated, <<: *down}
      - {old: root, <<: *down}
      - {old: alternate, <<: *down}
  rstp_state:
    source: IEEE 802.1D-2004, 17.30 (port state transition machine)
    start: forwarding
    recipe: walk
    given: {mode: rstp, watch: state, ports: {a: {}}}
    transitions:
      - {old: discarding, new: learning, trigger: a timer ends, timer: forward delay, play: [*up]}
      - {old: learning, new: forwarding, <<: *timer}
      - old: discarding
        new: forwarding
        trigger: "an agreement, an edge port or a new root port"
        play: [{link: true, hear: {a: {purpose: proposal}}}]
      - old: learning
        <<: &stops {new: discarding, trigger: the port becomes alternate or loses its link, play: [*cut]}
      - {old: forwarding, <<: *stops}
  rstp_role:
    source: IEEE 802.1D-2004, 17.7 (port role assignments)
    start: designated
    recipe: walk
    given: {mode: rstp, watch: role, ports: {a: {}, b: {priority: 64}, d: {}}}
    transitions:
      - *comes_up
      - *finds_root
      - *yields
      - {old: root, <<: &lapses {<<: *ages, timer: three hello times}}
      - *displaced
      - *takes_over
      - {old: alternate, <<: *lapses}
      - {old: designated, <<: *down}
      - {old: root, <<: *down}
      - {old: alternate, <<: *down}
      - {old: designated, new: backup, trigger: it hears a better port of its own switch, play: [{hear: {a: b}}]}
      - {old: backup, <<: *lapses}
      - {old: backup, <<: *finds_root}
      - {old: backup, <<: *yields}
      - {old: backup, <<: *down}

rules:
  election:
    claim: "{mode}, {story}."
    source: IEEE 802.1D-2004, 17.6 (priority vector calculations) and 17.7 (port role assignments)
    recipe: story
    applies_to:
      mode: [stp, rstp]
      story:
        - worse_root
        - better_root
        - lower_root_wins
        - lower_cost_wins
        - far_root
        - lower_bridge_wins
        - lower_sender_port_wins
        - lower_own_port_wins
        - neighbour_loses_root
        - cost_raised
        - priority_lowered

  transition:
    claim: "{mode}, {story}."
    source: IEEE 802.1D-1998, 8.4 (port states) and IEEE 802.1D-2004, 17.10 (changing port states)
    recipe: story
    applies_to:
      mode: [stp, rstp]
      story:
        - port_comes_up
        - stopped_while_learning
        - alternate_takes_over
        - root_port_fails
        - blocked_port_recovers
        - self_loop
        - change_flushes

  validation:
    claim: "{mode}, {story}."
    source: IEEE 802.1D-2004, 9.3.4 (validation of received BPDUs)
    recipe: story
    applies_to: {mode: [stp, rstp], story: [malformed_bpdus, unusual_bpdus]}

  timers:
    claim: "{mode}, {story}."
    source: IEEE 802.1D-1998, 8.6.3 (record configuration timeout values) and IEEE 802.1D-2004, 17.21.25
    recipe: story
    applies_to: {mode: [stp, rstp], story: [root_sets_timers]}

  topology_change:
    claim: "{mode}, {story}."
    source: IEEE 802.1D-1998, 8.6.14 (topology change detection) and IEEE 802.1D-2004, 17.31
    recipe: story
    applies_to: {mode: [stp, rstp], story: [root_tells_of_changes, root_is_notified]}

  legacy:
    claim: "{mode}, {story}."
    source: IEEE 802.1D-1998, 8.4 (port states) and 8.6.16 (acknowledge topology change)
    recipe: story
    applies_to: {mode: [stp], story: [stopped_while_listening, notification, root_is_told, notification_is_passed_on]}

  rapid:
    claim: "{mode}, {story}."
    source: IEEE 802.1D-2004, 17.10 (changing port states) and 17.24 (port protocol migration)
    recipe: story
    applies_to:
      mode: [rstp]
      story:
        - proposal
        - agreement
        - legacy_neighbour
        - neighbour_upgrades
        - legacy_notification
        - edge_port
        - made_edge_while_waiting
        - backup_takes_over
        - backup_yields
        - oldest_word
        - change_is_passed_on
        - edge_is_no_change
        - old_root_is_told
        - sync
        - old_root_port_stops
        - dispute

  guard:
    claim: "{mode}, {story}."
    source: Catalyst configuration guides, Optional Spanning-Tree Features
    recipe: story
    applies_to: {mode: [stp, rstp], story: [bpdu_guard, root_guard]}

  no_loop:
    claim: "{mode}, {topology} blocks one port, and each host gets each broadcast once."
    source: IEEE 802.1D-2004, 17.3 (protocol overview)
    recipe: ring
    applies_to: {topology: [ring], mode: [stp, rstp]}

  fail_over:
    claim: "{mode}, {traffic} flow again in time, never doubled, as a link of {topology} fails and returns."
    source: https://github.com/mstpd/mstpd/issues/100
    recipe: fail_over
    applies_to: {topology: [ring], mode: [stp, rstp], traffic: [broadcast, unicast]}

  together:
    claim: "Packets for {fdb.target} enter {vlan.port} with {acl.list} and {tree}, and may only leave {vlan.egress}."
    source: IEEE 802.1Q, 8.6 (the forwarding process)
    recipe: together
    combine: pairs
    applies_to: {vlan.port: all, vlan.egress: all, tree: all, acl.list: all, fdb.target: all}
    # Only access ports take part in a portable tree.
    excludes:
      - {vlan.port: trunk, tree: root}
      - {vlan.port: trunk, tree: blocked}
      - {vlan.port: trunk, tree: discarding}
      - {vlan.port: native, tree: root}
      - {vlan.port: native, tree: blocked}
      - {vlan.port: native, tree: discarding}
