version: 1
id: static_survives_flush
feature: fdb
claim: A static entry directs frames to a silent host, also after the table is flushed.
author: {recipe: static}
covers: [fdb.static_survives, fdb.trial.flush]
ports: [a, b, c]
vlans: [red]
steps:
- configure:
  - {access: a, vlan: red}
  - {access: b, vlan: red}
  - {access: c, vlan: red}
  - {static_mac: '02:68:69:6c:01:01', vlan: red, port: a}
- {look_up: '02:68:69:6c:01:01', vlan: red}
- send: b
  to: 02:68:69:6c:01:01
  reaches: [a]
  spares: [c]
- {flush: mac_table}
- {look_up: '02:68:69:6c:01:01', vlan: red}
- send: b
  to: 02:68:69:6c:01:01
  reaches: [a]
  spares: [c]
- {send: a, note: Each VLAN has just the members that it was given.}
