# Some knowledge of release 0.1, in its form of events.
version: 1
feature: stp
parameters:
  story:
    values:
      port_comes_up:
        says: a port that comes up forwards only after its timers
        means:
          events:
            - {link: false, roles: {a: disabled}}
            - {link: true, through: {stp: [listening, learning], rstp: [learning]}, roles: {a: designated}}
            - {link: false, roles: {a: disabled}}
      self_loop:
        says: of two ports that share a link, the worse blocks until the link is gone
        means:
          ports: {a: {}, b: {priority: 64}}
          events:
            - {roles: {a: designated, b: designated}}
            - {hear: {a: b}, roles: {a: backup, b: designated}}
            - {hear: {a: null}, roles: {a: designated, b: designated}}
      change_flushes:
        says: a topology change from the root makes the switch forget the hosts on its other ports
        means:
          ports: {a: {}, b: {}}
          events:
            - {hear: {a: {}}, roles: {a: root, b: designated}}
            - {forgets: b, hear: {a: {purpose: change}}, roles: {a: root, b: designated}}
      root_tells_of_changes:
        says: the root tells of a port that starts to forward, for a time, and then ages hosts as usual
        means:
          ports: {a: {}, b: {}}
          events:
            - {link: false, calm: true, roles: {a: disabled, b: designated}}
            - {link: true, calm: true, remembers: b, roles: {a: designated, b: designated}}
      root_is_notified:
        says: the root tells of a change that an 802.1D neighbour reports, for a time
        means:
          ports: {a: {}, b: {}}
          events:
            - {hear: {a: {root: 61440, legacy: true}}, calm: true, roles: {a: designated, b: designated}}
            - {once: {a: {purpose: notification, legacy: true}}, hear: {a: {root: 61440, legacy: true}}, calm: true, roles: {a: designated, b: designated}}
      sync:
        says: the other ports stop before a proposal of a worse path is agreed to
        means:
          ports: {a: {}, b: {}}
          events:
            - {hear: {b: {cost: 10, bridge: 8192}}, roles: {a: designated, b: root}}
            - {stops: a, through: {rstp: [learning]}, hear: {b: {cost: 500, bridge: 8192, purpose: proposal}}, roles: {a: designated, b: root}}
      dispute:
        says: a port stops for as long as a worse neighbour that cannot hear it claims the link
        means:
          events:
            - {roles: {a: designated}}
            - {hear: {a: {root: 61440, purpose: dispute}}, disputed: true, roles: {a: designated}}
            - {hear: {a: {root: 61440}}, roles: {a: designated}}
      priority_lowered:
        says: the switch becomes the root once its own priority is the best
        means:
          events:
            - {hear: {a: {root: 8192}}, roles: {a: root}}
            - {priority: 4096, roles: {a: designated}}
      cost_raised:
        says: the root port gives way once its cost is raised
        means:
          ports: {a: {}, b: {}}
          events:
            - {hear: {a: {cost: 10, bridge: 8192}, b: {cost: 10, bridge: 12288}}, roles: {a: root, b: alternate}}
            - {becomes: {cost: 200}, roles: {a: alternate, b: root}}
      made_edge_while_waiting:
        says: a port that is made an edge port before it forwards then gets its frames
        means:
          events:
            - {link: false, roles: {a: disabled}}
            - {link: true, until: learning, probed: true, roles: {a: designated}}
            - {becomes: {edge: true}, roles: {a: designated}}
      root_guard:
        says: root guard blocks a port for as long as it hears a better root
        means:
          ports: {a: {root_guard: true}}
          events:
            - {roles: {a: designated}}
            - {hear: {a: {}}, guarded: true, roles: {a: designated}}
            - {hear: {a: null}, roles: {a: designated}}
      proposal:
        says: a proposal from a better root is agreed to, and the port forwards at once
        means:
          events:
            - {link: false, roles: {a: disabled}}
            - {link: true, hear: {a: {purpose: proposal}}, roles: {a: root}}
  tree:
    values:
      blocked: {says: the port blocked by 802.1D, means: {mode: stp, ports: [a, d], events: [{hear: {a: {port: 2}, d: {port: 1}}, roles: {a: alternate, d: root}}]}}
machines:
  stp_state:
    start: forwarding
    recipe: walk
    given: {mode: stp, watch: state, ports: {a: {}, d: {}}, event: {hear: {d: {port: 1}}}}
    transitions:
      - {old: disabled, new: listening, trigger: the link comes up, play: [{link: true}]}
      - {old: blocking, new: listening, trigger: the port becomes root or designated, play: [{hear: {a: null}}]}
      - {trigger: a timer ends, timer: forward delay, play: [{}], old: listening, new: learning}
      - {trigger: a timer ends, timer: forward delay, play: [{}], old: learning, new: forwarding}
      - {trigger: the port becomes alternate, play: [{hear: {a: {port: 2}}}], old: listening, new: blocking}
      - {trigger: the port becomes alternate, play: [{hear: {a: {port: 2}}}], old: learning, new: blocking}
      - {trigger: the port becomes alternate, play: [{hear: {a: {port: 2}}}], old: forwarding, new: blocking}
      - {new: disabled, trigger: the link goes down, play: [{link: false, hear: {a: null}}], old: blocking}
      - {new: disabled, trigger: the link goes down, play: [{link: false, hear: {a: null}}], old: listening}
      - {new: disabled, trigger: the link goes down, play: [{link: false, hear: {a: null}}], old: learning}
      - {new: disabled, trigger: the link goes down, play: [{link: false, hear: {a: null}}], old: forwarding}
