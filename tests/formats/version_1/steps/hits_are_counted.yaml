version: 1
id: hits_are_counted
feature: acl
claim: Each rule counts the frames that it matches.
author: {recipe: counting}
covers: [acl.hits_are_counted]
assumes: {counts_acl_hits: true}
ports: [a, b]
vlans: [red]
steps:
- configure:
  - {access: a, vlan: red}
  - {access: b, vlan: red}
  - acl: a
    family: ipv4
    rules:
    - {action: deny, destination: 198.51.100.1}
    - {action: deny, destination: 198.51.100.2}
    - {action: permit, destination: 203.0.113.1}
- send: a
  packet: {family: ipv4, destination: 198.51.100.1}
  spares: [b]
- send: a
  packet: {family: ipv4, destination: 198.51.100.1}
  spares: [b]
- send: a
  packet: {family: ipv4, destination: 203.0.113.1}
  reaches: [b]
- {count_hits: a}
