version: 1
feature: acl
device: acme-100
source: Acme 100 manual, page 12
parameters:
  acl_rules: {capacity: 100}
  match:
    values:
      dns:
        says: DNS queries
        means:
          family: ipv4
          rule: {protocol: udp, destination_port: 53}
          inside: [{destination_port: 53}]
          outside: [{destination_port: 54}]
