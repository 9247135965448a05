version: 1
id: mac_capacity_at_limit
feature: fdb
claim: With as many hosts as the table should hold, each is reached, and only a table
  that is over its size floods.
author: {recipe: mac_capacity}
covers: [fdb.mac_capacity, fdb.mac_entries.at_limit]
ports: [a, b, c]
vlans: [red]
steps:
- configure:
  - {access: a, vlan: red}
  - {access: b, vlan: red}
  - {access: c, vlan: red}
- {fill_mac_table: a, asked_from: b}
