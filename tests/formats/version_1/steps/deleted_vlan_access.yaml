version: 1
id: deleted_vlan_access
feature: vlan
claim: A deleted VLAN carries nothing to or from an access port, and other VLANs go
  on.
author: {recipe: deletion}
covers: [vlan.deleted_vlan, vlan.port.access]
ports: [a, b, c, d]
vlans: [red, blue]
steps:
- configure:
  - {access: a, vlan: red}
  - {access: b, vlan: red}
  - trunk: c
    vlans: [red, blue]
  - {access: d, vlan: blue}
- {send: a}
- {send: b}
- configure:
  - {delete_vlan: red}
- send: a
  spares: [b, c, d]
- {send: b}
- send: c
  tags:
  - {vlan: red}
- send: c
  tags:
  - {vlan: blue}
- configure:
  - {access: b, vlan: red}
  note: Naming the VLAN creates it again.
- {send: a}
- {send: d, note: Each VLAN has just the members that it was given.}
