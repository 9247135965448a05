version: 1
id: no_loop_ring_stp
feature: stp
claim: In 802.1D, a ring of three blocks one port, and each host gets each broadcast
  once.
author: {recipe: ring}
covers: [stp.no_loop, stp.topology.ring, stp.mode.stp]
switches:
  north: [a, ne, nw]
  east: [b, en, ew]
  west: [c, wn, we]
links:
- [ne, en]
- [ew, we]
- [wn, nw]
vlans: [red]
steps:
- configure:
  - {access: a, vlan: red}
  - {access: b, vlan: red}
  - {access: c, vlan: red}
  - {access: ne, vlan: red}
  - {access: en, vlan: red}
  - {access: ew, vlan: red}
  - {access: we, vlan: red}
  - {access: wn, vlan: red}
  - {access: nw, vlan: red}
  - {spanning_tree: stp, vlan: red}
  - {bridge_priority: 4096, switch: north}
  - {bridge_priority: 8192, switch: east}
  - {stp_port: ne}
  - {stp_port: en}
  - {stp_port: ew}
  - {stp_port: we}
  - {stp_port: wn}
  - {stp_port: nw}
- settle: forwarding
  roles: {en: root, wn: root, ew: designated, we: alternate}
- send: a
  reaches: [b, c]
- send: b
  reaches: [a, c]
- send: c
  reaches: [a, b]
- send: c
  to: b
  reaches: [b]
