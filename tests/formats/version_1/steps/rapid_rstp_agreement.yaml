version: 1
id: rapid_rstp_agreement
feature: stp
claim: In RSTP, a port whose proposal is agreed to forwards at once.
author: {recipe: story}
covers: [stp.rapid, stp.mode.rstp, stp.story.agreement]
ports: [a, c]
vlans: [red]
steps:
- configure:
  - {access: a, vlan: red}
  - {access: c, vlan: red}
  - {spanning_tree: rstp, vlan: red}
  - {stp_port: a}
- configure:
  - {link: a, up: false}
- settle: forwarding
  roles: {a: disabled}
- {send: c}
- configure:
  - {link: a, up: true}
- hear: a
  bpdu: {bridge: 61440, purpose: agreement}
- settle: forwarding
  roles: {a: designated}
- {send: a, source: '02:68:69:6c:05:01'}
- {look_up: '02:68:69:6c:05:01', vlan: red}
- {send: c}
- {listen: a}
