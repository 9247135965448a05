version: 1
id: edited_list_removed
feature: acl
claim: Once the list is removed, frames follow the new list and the old behaviour
  is gone.
author: {recipe: editing}
covers: [acl.edited, acl.edit.list_removed]
ports: [a, b]
vlans: [red]
steps:
- configure:
  - {access: a, vlan: red}
  - {access: b, vlan: red}
- configure:
  - acl: a
    family: ipv4
    rules:
    - {action: permit, destination: 198.51.100.1}
- send: a
  packet: {family: ipv4, destination: 198.51.100.1}
- send: a
  packet: {family: ipv4, destination: 198.51.100.2}
- send: a
  packet: {family: ipv4, destination: 203.0.113.1}
- configure:
  - {remove_acl: a}
- send: a
  packet: {family: ipv4, destination: 198.51.100.1}
- send: a
  packet: {family: ipv4, destination: 198.51.100.2}
- send: a
  packet: {family: ipv4, destination: 203.0.113.1}
- {send: b, note: Each VLAN has just the members that it was given.}
