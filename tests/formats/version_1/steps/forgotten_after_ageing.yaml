version: 1
id: forgotten_after_ageing
feature: fdb
claim: A host is forgotten once it has been silent for the ageing time, and no sooner,
  and is learned again when it speaks.
author: {recipe: forgetting}
covers: [fdb.forgotten_after, fdb.cause.ageing]
ports: [a, b, c]
vlans: [red]
steps:
- configure:
  - {access: a, vlan: red}
  - {access: b, vlan: red}
  - {access: c, vlan: red}
  - {ageing: 15}
- {send: a}
- {look_up: a, vlan: red}
- send: b
  to: a
  reaches: [a]
  spares: [c]
- {age_out: a, vlan: red}
- {look_up: a, vlan: red}
- send: b
  to: a
  reaches: [c]
- {send: a}
- {look_up: a, vlan: red}
- send: b
  to: a
  reaches: [a]
  spares: [c]
