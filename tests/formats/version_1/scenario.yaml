version: 1
id: guests_stay_apart
feature: vlan
claim: Guests reach the uplink, and never the staff.
author: {person: the lab team}
ports: [guest, desk]
named_ports: [p4]
vlans: [staff]
steps:
  - configure:
      - {access: guest, vlan: 20}
      - {access: desk, vlan: staff}
      - {trunk: p4, vlans: [20, staff]}
  - {send: guest, reaches: [p4], spares: [desk]}
  - {send: p4, to: guest, tags: [{vlan: 20, priority: 5}], size: 1500}
  - {refuse: {access: guest, vlan: 4096}, note: One past the end of the field.}
