# Spanning tree. A story tells what happens to the ports of one switch, whose priority is 32768. Each
# of its phases is a list of steps, written as in a scenario, or such a list under `stp` or `rstp`
# for that mode alone. After a `settle`, `probe` stands for the frames and `listen` steps that check
# its roles; `probe_frames` for the frames alone; and `probe_guarded` leaves designated ports unheard.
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
          phases:
            - [{configure: [{link: a, up: false}]}, {settle: forwarding, roles: {a: disabled}}, probe]
            - [{configure: [{link: a, up: true}]}]
            - stp: [{settle: listening, roles: {a: designated}}, probe]
            - [{settle: learning, roles: {a: designated}}, {send: a}, {send: c, to: a, spares: [a]}, probe]
            - [{settle: forwarding, roles: {a: designated}}, probe]
            - [{configure: [{link: a, up: false}]}, {settle: forwarding, roles: {a: disabled}}, probe]
      worse_root:
        says: the switch stays the root when a neighbour has a worse priority
        means:
          phases:
            - [{hear: a, bpdu: {root: 61440}}, {settle: forwarding, roles: {a: designated}}, probe]
      better_root:
        says: a better root is taken and passed on, and given up when it falls silent
        means:
          ports: &two {a: {}, b: {}}
          phases:
            - [{hear: a, bpdu: {}}, {settle: forwarding, roles: {a: root, b: designated}}, probe]
            - [{hear: a}, {settle: forwarding, roles: {a: designated, b: designated}}, probe]
      lower_root_wins:
        says: the better of two roots wins, whatever the cost
        means:
          ports: *two
          phases:
            - [{hear: a, bpdu: {root: 8192}}, {hear: b, bpdu: {cost: 900, bridge: 12288}}]
            - [{settle: forwarding, roles: {a: designated, b: root}}, probe]
      lower_cost_wins:
        says: the cheaper way to the root wins, with the port's own cost counted
        means:
          ports: {a: {cost: 100}, b: {cost: 50}}
          phases:
            - [{hear: a, bpdu: {cost: 10, bridge: 8192}}, {hear: b, bpdu: {cost: 40, bridge: 12288}}]
            - [{settle: forwarding, roles: {a: alternate, b: root}}, probe]
      far_root:
        says: a cost that needs all of its 32 bits is passed on whole, and loses to a lower one
        means:
          ports: *two
          phases:
            - [{hear: a, bpdu: {cost: 3000000000, bridge: 8192}}, {settle: forwarding, roles: {a: root, b: designated}}, probe]
            - [{hear: b, bpdu: {cost: 2000000000, bridge: 12288}}, {settle: forwarding, roles: {a: designated, b: root}}]
      lower_bridge_wins:
        says: at equal cost, the better neighbour wins
        means:
          ports: *two
          phases:
            - [{hear: a, bpdu: {cost: 10, bridge: 12288}}, {hear: b, bpdu: {cost: 10, bridge: 8192}}]
            - [{settle: forwarding, roles: {a: alternate, b: root}}, probe]
      lower_sender_port_wins:
        says: of two links to one neighbour, the one to its lower port wins
        means:
          ports: *two
          phases:
            - [{hear: a, bpdu: {port: 2}}, {hear: b, bpdu: {}}, {settle: forwarding, roles: {a: alternate, b: root}}, probe]
      lower_own_port_wins:
        says: of two ports that hear the same, the one with the lower priority wins
        means:
          ports: {a: {}, b: {priority: 64}}
          phases:
            - [{hear: a, bpdu: {}}, {hear: b, bpdu: {}}, {settle: forwarding, roles: {a: alternate, b: root}}, probe]
      alternate_takes_over:
        says: a forwarding port blocks for a better path, and takes over when that expires
        means:
          ports: *two
          phases:
            - [{hear: a, bpdu: {port: 2}}, {settle: forwarding, roles: {a: root, b: designated}}, probe]
            - [{hear: b, bpdu: {}}, {settle: forwarding, roles: {a: alternate, b: root}}, probe]
            - [{hear: b}]
            - stp: [{settle: listening, roles: {a: root, b: designated}}, probe, {settle: learning, roles: {a: root, b: designated}}]
            - stp: [{send: a}, {send: c, to: a, spares: [a]}, probe]
            - [{settle: forwarding, roles: {a: root, b: designated}}, probe]
      blocked_port_recovers:
        says: a blocked port forwards again once its neighbour's word has expired
        means:
          ports: *two
          phases:
            - [{hear: a, bpdu: {port: 2}}, {hear: b, bpdu: {}}, {settle: forwarding, roles: {a: alternate, b: root}}, probe]
            - [{hear: a}]
            - stp: [{settle: listening, roles: {a: designated, b: root}}, probe, {settle: learning, roles: {a: designated, b: root}}]
            - stp: [{send: a}, {send: c, to: a, spares: [a]}, probe]
            - [{settle: forwarding, roles: {a: designated, b: root}}, probe]
      stopped_while_listening:
        says: a port that is still listening stops for a lost link, or for a better bridge
        means:
          ports: *two
          phases:
            - [{configure: [{link: a, up: false}]}, {hear: b, bpdu: {}}, {settle: forwarding, roles: {a: disabled, b: root}}, probe]
            - [{configure: [{link: a, up: true}]}, {settle: listening, roles: {a: designated}}]
            - [{configure: [{link: a, up: false}]}, {settle: forwarding, roles: {a: disabled, b: root}}, probe]
            - [{configure: [{link: a, up: true}]}, {settle: listening, roles: {a: designated}}]
            - [{hear: a, bpdu: {port: 2}}, {settle: forwarding, roles: {a: alternate, b: root}}, probe]
            - [{configure: [{link: a, up: false}]}, {settle: forwarding, roles: {a: disabled, b: root}}, probe]
      stopped_while_learning:
        says: a port that is still learning stops for a lost link, or for a better bridge
        means:
          ports: *two
          phases:
            - [{configure: [{link: a, up: false}]}, {hear: b, bpdu: {}}, {settle: forwarding, roles: {a: disabled, b: root}}, probe]
            - [{configure: [{link: a, up: true}]}, {settle: learning, roles: {a: designated}}]
            - [{configure: [{link: a, up: false}]}, {settle: forwarding, roles: {a: disabled, b: root}}, probe]
            - [{configure: [{link: a, up: true}]}, {settle: learning, roles: {a: designated}}]
            - [{hear: a, bpdu: {port: 2}}, {settle: forwarding, roles: {a: alternate, b: root}}, probe]
            - [{configure: [{link: a, up: false}]}, {settle: forwarding, roles: {a: disabled, b: root}}, probe]
      root_port_fails:
        says: when the root port loses its link, the alternate port takes over
        means:
          ports: *two
          phases:
            - [{hear: a, bpdu: {}}, {hear: b, bpdu: {port: 2}}, {settle: forwarding, roles: {a: root, b: alternate}}, probe]
            - [{configure: [{link: a, up: false}]}]
            - stp: [{settle: listening, roles: {a: disabled, b: root}}, probe, {settle: learning, roles: {a: disabled, b: root}}, probe]
            - [{settle: forwarding, roles: {a: disabled, b: root}}, probe]
      self_loop:
        says: of two ports that share a link, the worse blocks until the link is gone
        means:
          ports: &b_first {a: {}, b: {priority: 64}}
          phases:
            - [{settle: forwarding, roles: {a: designated, b: designated}}, probe]
            - [{hear: a, echo_of: b}, {settle: forwarding, roles: {a: backup, b: designated}}, probe]
            - [{hear: a}, {settle: forwarding, roles: {a: designated, b: designated}}, probe]
      backup_takes_over:
        says: a backup port becomes the way to a root that it hears, and can lose its link
        means:
          ports: *b_first
          phases:
            - [{hear: a, echo_of: b}, {settle: forwarding, roles: {a: backup, b: designated}}, probe]
            - [{configure: [{link: a, up: false}]}, {settle: forwarding, roles: {a: disabled, b: designated}}, probe]
            - [{configure: [{link: a, up: true}]}, {settle: forwarding, roles: {a: backup, b: designated}}, probe]
            - [{hear: a, bpdu: {}}, {settle: forwarding, roles: {a: root, b: designated}}, probe]
      backup_yields:
        says: a backup port becomes an alternate one when it hears a better bridge
        means:
          ports: {a: {}, b: {priority: 64}, d: {}}
          phases:
            - [{hear: d, bpdu: {}}, {hear: a, echo_of: b}, {settle: forwarding, roles: {a: backup, b: designated, d: root}}, probe]
            - [{hear: a, bpdu: {port: 2}}, {settle: forwarding, roles: {a: alternate, b: designated, d: root}}, probe]
      change_flushes:
        says: a topology change from the root makes the switch forget the hosts on its other ports
        means:
          ports: *two
          phases:
            - [{hear: a, bpdu: {}}, {settle: forwarding, roles: {a: root, b: designated}}, probe]
            - [{send: b}, {look_up: b, vlan: red}, {hear: a, bpdu: {purpose: change}}]
            - [{settle: forwarding, roles: {a: root, b: designated}}, {look_up: b, vlan: red}, {send: c, to: b, reaches: [a]}, probe]
      malformed_bpdus:
        says: BPDUs that are cut short, of another protocol or type, or already expired do nothing
        means:
          phases:
            - [{settle: forwarding, roles: {a: designated}}, probe]
            - [{hear: a, bpdu: {flaw: short}}, {settle: forwarding, roles: {a: designated}}, probe]
            - [{hear: a, bpdu: {flaw: protocol}}, {settle: forwarding, roles: {a: designated}}, probe]
            - [{hear: a, bpdu: {flaw: type}}, {settle: forwarding, roles: {a: designated}}, probe]
            - [{hear: a, bpdu: {flaw: expired}}, {settle: forwarding, roles: {a: designated}}, probe]
      notification:
        says: a topology change notification is acknowledged
        means:
          phases:
            - [{settle: forwarding, roles: {a: designated}}, probe]
            - [{hear: a, bpdu: {purpose: notification}}, {settle: forwarding, roles: {a: designated}}, probe]
      proposal:
        says: a proposal from a better root is agreed to, and the port forwards at once
        means:
          phases:
            - [{configure: [{link: a, up: false}]}, {settle: forwarding, roles: {a: disabled}}, probe]
            - [{configure: [{link: a, up: true}]}, {hear: a, bpdu: {purpose: proposal}}, {settle: forwarding, roles: {a: root}}, probe]
      agreement:
        says: a port whose proposal is agreed to forwards at once
        means:
          phases:
            - [{configure: [{link: a, up: false}]}, {settle: forwarding, roles: {a: disabled}}, probe]
            - [{configure: [{link: a, up: true}]}, {hear: a, bpdu: {bridge: 61440, purpose: agreement}}]
            - [{settle: forwarding, roles: {a: designated}}, probe]
      legacy_neighbour:
        says: a port that hears 802.1D falls back to it
        means:
          phases:
            - [{settle: forwarding, roles: {a: designated}}, probe]
            - [{hear: a, bpdu: {root: 61440, legacy: true}}, {settle: forwarding, roles: {a: designated}}, probe]
      neighbour_upgrades:
        says: a port that has fallen back to 802.1D returns to RSTP with its neighbour
        means:
          phases:
            - [{settle: forwarding, roles: {a: designated}}, probe]
            - [{hear: a, bpdu: {root: 61440, legacy: true}}, {settle: forwarding, roles: {a: designated}}, probe]
            - [{hear: a, bpdu: {root: 61440}}, {settle: forwarding, roles: {a: designated}}, probe]
      legacy_notification:
        says: a topology change notification from an 802.1D neighbour is acknowledged
        means:
          phases:
            - [{settle: forwarding, roles: {a: designated}}, probe]
            - [{hear: a, bpdu: {purpose: notification, legacy: true}}, {settle: forwarding, roles: {a: designated}}, probe]
      neighbour_loses_root:
        says: the switch becomes the root, in its time, once its neighbour claims a worse one
        means:
          phases:
            - [{hear: a, bpdu: {cost: 10, bridge: 61440}}, {settle: forwarding, roles: {a: root}}, probe]
            - [{hear: a, bpdu: {root: 61440}}, {settle: forwarding, roles: {a: designated}}, probe]
      root_sets_timers:
        says: the root's timers are used and passed on, and its word lasts for the rest of its age
        means:
          ports: *two
          phases:
            - [{configure: [{link: a, up: false}]}, {hear: b, bpdu: {age: 4, max_age: 12, forward_delay: 7}}]
            - [{settle: forwarding, roles: {a: disabled, b: root}}, probe]
            - [{configure: [{link: a, up: true}]}, {settle: forwarding, roles: {a: designated, b: root}}, probe]
            - [{hear: b}, {settle: forwarding, roles: {a: designated, b: designated}}, probe]
      unusual_bpdus:
        says: a BPDU with more bytes than it needs is heeded, and a flood of them is not answered in kind
        means:
          phases:
            - [{hear: a, bpdu: {root: 61440, per_hello: 10}}, {settle: forwarding, roles: {a: designated}}, {calm: tree}, {send: c}]
            - [{hear: a, bpdu: {longer: true}}, {settle: forwarding, roles: {a: root}}, probe]
      oldest_word:
        says: a BPDU that is a second short of its maximum age is heeded
        means:
          phases:
            - [{hear: a, bpdu: {age: 5}}, {settle: forwarding, roles: {a: root}}, probe]
      root_tells_of_changes:
        says: the root tells of a port that starts to forward, for a time, and then ages hosts as usual
        means:
          ports: *two
          phases:
            - [{configure: [{link: a, up: false}]}, {settle: forwarding, roles: {a: disabled, b: designated}}, {calm: tree}]
            - [{send: c}]
            - [{configure: [{link: a, up: true}]}, {settle: forwarding, roles: {a: designated, b: designated}}, {calm: tree}]
            - [{send: c}, {send: b}, {calm: tree, note: Addresses no longer age out after the forward delay.}]
            - [{look_up: b, vlan: red}, {send: c, to: b}]
      root_is_notified:
        says: the root tells of a change that an 802.1D neighbour reports, for a time
        means:
          ports: *two
          phases:
            - [{hear: a, bpdu: {root: 61440, legacy: true}}, {settle: forwarding, roles: {a: designated, b: designated}}]
            - [{calm: tree}, {send: c}]
            - [{hear: a, bpdu: {purpose: notification, legacy: true}}, {hear: a, bpdu: {root: 61440, legacy: true}}]
            - [{settle: forwarding, roles: {a: designated, b: designated}}, {calm: tree}, {send: c}]
      root_is_told:
        says: a port that starts to forward is reported to an 802.1D root, until that acknowledges it
        means:
          ports: *two
          phases:
            - [{configure: [{link: a, up: false}]}, {hear: b, bpdu: {purpose: acknowledgement, legacy: true}}]
            - [{settle: forwarding, roles: {a: disabled, b: root}}, {calm: tree}, {send: c}]
            - [{configure: [{link: a, up: true}]}, {settle: forwarding, roles: {a: designated, b: root}}, {calm: tree}, {send: c}]
      old_root_is_told:
        says: a port that starts to forward is reported to an 802.1D root, for a time
        means:
          ports: *two
          phases:
            - [{configure: [{link: a, up: false}]}, {hear: b, bpdu: {legacy: true}}]
            - [{settle: forwarding, roles: {a: disabled, b: root}}, {calm: tree}, {send: c}]
            - [{configure: [{link: a, up: true}]}, {settle: forwarding, roles: {a: designated, b: root}}, {calm: tree}, {send: c}]
      notification_is_passed_on:
        says: a notification goes on to the root, a port that blocks is reported, and so is a lost root
        means:
          ports: *two
          phases:
            - [{hear: b, bpdu: {purpose: acknowledgement, legacy: true}}, {settle: forwarding, roles: {a: designated, b: root}}]
            - [{calm: tree}, {send: c}]
            - [{hear: a, bpdu: {purpose: notification}}, {hear: a}, {settle: forwarding, roles: {a: designated, b: root}}]
            - [{calm: tree}, {send: c}]
            - [{hear: a, bpdu: {port: 2}}, {settle: forwarding, roles: {a: alternate, b: root}}, {calm: tree}, {send: c}]
            - [{configure: [{link: a, up: false}]}, {settle: forwarding, roles: {a: disabled, b: root}}, {calm: tree}, {send: c}]
            - [{hear: b}, {settle: forwarding, roles: {a: disabled, b: designated}}, {calm: tree}, {send: c}]
      change_is_passed_on:
        says: word of a change goes to each other port that forwards, and a port that stops is no change
        means:
          ports: *two
          phases:
            - [{hear: b, bpdu: {}}, {settle: forwarding, roles: {a: designated, b: root}}, {calm: tree}, {send: c}]
            - [{hear: b, bpdu: {purpose: change}}, {hear: b, bpdu: {}}, {settle: forwarding, roles: {a: designated, b: root}}]
            - [{calm: tree}, {send: c}]
            - [{configure: [{link: a, up: false}]}, {settle: forwarding, roles: {a: disabled, b: root}}, {calm: tree}, {send: c}]
            - [{configure: [{link: a, up: true}]}, {settle: forwarding, roles: {a: designated, b: root}}, {calm: tree}, {send: c}]
            - [{hear: a, bpdu: {port: 2}}, {settle: forwarding, roles: {a: alternate, b: root}}, {calm: tree}, {send: c}]
      edge_is_no_change:
        says: an edge port that comes up is no topology change
        means:
          ports: {a: {edge: true}, b: {}}
          phases:
            - [{configure: [{link: a, up: false}]}, {settle: forwarding, roles: {a: disabled, b: designated}}, {calm: tree}]
            - [{send: c}]
            - [{configure: [{link: a, up: true}]}, {settle: forwarding, roles: {a: designated, b: designated}}, {calm: tree}]
            - [{send: c}]
      sync:
        says: the other ports stop before a proposal of a worse path is agreed to
        means:
          ports: *two
          phases:
            - [{hear: b, bpdu: {cost: 10, bridge: 8192}}, {settle: forwarding, roles: {a: designated, b: root}}, probe]
            - [{hear: b, bpdu: {cost: 500, bridge: 8192, purpose: proposal}}, {settle: learning, roles: {a: designated, b: root}}]
            - [{send: c, spares: [a]}, {settle: forwarding, roles: {a: designated, b: root}}, probe]
      old_root_port_stops:
        says: the old root port stops before an alternate one takes its place
        means:
          ports: *two
          phases:
            - [{hear: a, bpdu: {root: 8192}}, {hear: b, bpdu: {root: 8192, port: 2}}]
            - [{settle: forwarding, roles: {a: root, b: alternate}}, probe]
            - [{hear: b, bpdu: {}}, {settle: learning, roles: {a: designated, b: root}}, {send: c, spares: [a]}]
            - [{settle: forwarding, roles: {a: designated, b: root}}, probe]
      dispute:
        says: a port stops for as long as a worse neighbour that cannot hear it claims the link
        means:
          phases:
            - [{settle: forwarding, roles: {a: designated}}, probe]
            - [{hear: a, bpdu: {root: 61440, purpose: dispute}}, {settle: forwarding, roles: {a: designated}}]
            - [{send: a, spares: [c]}, {send: c, spares: [a]}]
            - [{hear: a, bpdu: {root: 61440}}, {settle: forwarding, roles: {a: designated}}, probe]
      priority_lowered:
        says: the switch becomes the root once its own priority is the best
        means:
          phases:
            - [{hear: a, bpdu: {root: 8192}}, {settle: forwarding, roles: {a: root}}, probe]
            - stp: [{configure: [{spanning_tree: stp, vlan: red, priority: 4096}]}]
              rstp: [{configure: [{spanning_tree: rstp, vlan: red, priority: 4096}]}]
            - [{settle: forwarding, roles: {a: designated}}, probe]
      cost_raised:
        says: the root port gives way once its cost is raised
        means:
          ports: *two
          phases:
            - [{hear: a, bpdu: {cost: 10, bridge: 8192}}, {hear: b, bpdu: {cost: 10, bridge: 12288}}]
            - [{settle: forwarding, roles: {a: root, b: alternate}}, probe]
            - [{configure: [{stp_port: a, cost: 200}]}, {settle: forwarding, roles: {a: alternate, b: root}}, probe]
      made_edge_while_waiting:
        says: a port that is made an edge port before it forwards then gets its frames
        means:
          phases:
            - [{configure: [{link: a, up: false}]}, {settle: forwarding, roles: {a: disabled}}, probe]
            - [{configure: [{link: a, up: true}]}, {settle: learning, roles: {a: designated}}, probe_frames]
            - [{configure: [{stp_port: a, edge: true}]}, {settle: forwarding, roles: {a: designated}}, probe]
      edge_port:
        says: an edge port forwards as it comes up, and blocks like any other once it hears a bridge
        means:
          ports: {a: {edge: true}, b: {}}
          phases:
            - [{configure: [{link: a, up: false}]}, {hear: b, bpdu: {}}, {settle: forwarding, roles: {a: disabled, b: root}}, probe]
            - [{configure: [{link: a, up: true}]}, {settle: forwarding, roles: {a: designated, b: root}}, probe]
            - [{hear: a, bpdu: {port: 2}}, {settle: forwarding, roles: {a: alternate, b: root}}, probe]
      bpdu_guard:
        says: BPDU guard shuts a port that hears any bridge
        means:
          ports: {a: {bpdu_guard: true}}
          phases:
            - [{settle: forwarding, roles: {a: designated}}, probe]
            - [{hear: a, bpdu: {root: 61440}}, {settle: forwarding, roles: {a: disabled}}, probe]
      root_guard:
        says: root guard blocks a port for as long as it hears a better root
        means:
          ports: {a: {root_guard: true}}
          phases:
            - [{settle: forwarding, roles: {a: designated}}, probe]
            - [{hear: a, bpdu: {}}, {settle: forwarding, roles: {a: designated}}, probe_guarded]
            - [{hear: a}, {settle: forwarding, roles: {a: designated}}, probe]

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
        means: {mode: rstp, ports: [a], steps: [{hear: a, bpdu: {}}, {settle: forwarding, roles: {a: root}}]}
      blocked:
        says: the port blocked by 802.1D
        means:
          mode: stp
          ports: [a, d]
          steps: &a_blocks [{hear: a, bpdu: {port: 2}}, {hear: d, bpdu: {}}, {settle: forwarding, roles: {a: alternate, d: root}}]
      discarding:
        says: the port blocked by RSTP
        means: {mode: rstp, ports: [a, d], steps: *a_blocks}
      beside:
        says: another port blocked by RSTP
        means:
          mode: rstp
          ports: [c, d]
          steps: [{hear: c, bpdu: {port: 2}}, {hear: d, bpdu: {}}, {settle: forwarding, roles: {c: alternate, d: root}}]

# `play` holds phases, each a list of steps. The last is the trigger, and `[]` lets a timer run. Port `a`
# only ever hears the root's port 2 or an echo of `b`, and `d` hears the root's port 1 or nothing.
machines:
  stp_state:
    source: IEEE 802.1D-1998, 8.4. A port that comes up is blocking for no time.
    start: forwarding
    recipe: walk
    given: {mode: stp, watch: state, ports: &a_and_d {a: {}, d: {}}, steps: &d_hears [{hear: d, bpdu: {}}]}
    transitions:
      - {old: disabled, new: listening, trigger: the link comes up, play: [&up [{configure: [{link: a, up: true}]}]]}
      - old: blocking
        new: listening
        trigger: the port becomes root or designated
        play: [&a_silent [{hear: a}]]
      - {old: listening, new: learning, <<: &timer {trigger: a timer ends, timer: forward delay, play: [[]]}}
      - {old: learning, new: forwarding, <<: *timer}
      - old: listening
        new: blocking
        <<: &blocks {trigger: the port becomes alternate, play: [&a_hears [{hear: a, bpdu: {port: 2}}]]}
      - {old: learning, new: blocking, <<: *blocks}
      - {old: forwarding, new: blocking, <<: *blocks}
      - old: blocking
        <<: &down {new: disabled, trigger: the link goes down, play: [&cut [{configure: [{link: a, up: false}]}, {hear: a}]]}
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
        play: [&d_silent [{hear: d}], *a_hears]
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
        play: [[{configure: [{link: a, up: true}]}, {hear: a, bpdu: {purpose: proposal}}]]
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
      - {old: designated, new: backup, trigger: it hears a better port of its own switch, play: [[{hear: a, echo_of: b}]]}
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
