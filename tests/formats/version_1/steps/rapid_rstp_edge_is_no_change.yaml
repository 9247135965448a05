version: 1
id: rapid_rstp_edge_is_no_change
feature: stp
claim: In RSTP, an edge port that comes up is no topology change.
author: {recipe: story}
covers: [stp.rapid, stp.mode.rstp, stp.story.edge_is_no_change]
ports: [a, b, c]
vlans: [red]
steps:
- configure:
  - {access: a, vlan: red}
  - {access: b, vlan: red}
  - {access: c, vlan: red}
  - {spanning_tree: rstp, vlan: red}
  - {stp_port: a, edge: true}
  - {stp_port: b}
- configure:
  - {link: a, up: false}
- settle: forwarding
  roles: {a: disabled, b: designated}
- {calm: tree}
- {send: c}
- configure:
  - {link: a, up: true}
- settle: forwarding
  roles: {a: designated, b: designated}
- {calm: tree}
- {send: c}
