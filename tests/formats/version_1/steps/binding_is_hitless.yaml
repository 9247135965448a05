version: 1
id: binding_is_hitless
feature: acl
claim: A permitted flow loses no frame while a list is loaded and bound.
author: {recipe: hitless}
covers: [acl.binding_is_hitless]
ports: [a, b]
vlans: [red]
steps:
- configure:
  - {access: a, vlan: red}
  - {access: b, vlan: red}
- {stream: a, to: b}
- configure:
  - acl: a
    family: mac
    rules:
    - {action: deny, source: '02:68:69:6c:02:01'}
    - {action: permit}
- {recover: stream}
- send: a
  source: 02:68:69:6c:02:01
  spares: [b]
- {send: b, note: Each VLAN has just the members that it was given.}
