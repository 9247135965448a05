version: 1
nodes:
- id: acl
  kind: feature
  fact:
    source: built-in
- id: acl.match
  kind: parameter
  fact:
    source: built-in
- id: acl.acl_rules
  kind: parameter
  fact:
    source: built-in
- id: device:acme-100
  kind: device
  fact: {}
- id: acl.acl_rules
  kind: parameter
  fact:
    source: Acme 100 manual, page 12
    device: acme-100
    capacity: 100
- id: acl.match.dns
  kind: value
  fact:
    source: Acme 100 manual, page 12
    device: acme-100
    says: DNS queries
    means:
      family: ipv4
      rule:
        protocol: udp
        destination_port: '53'
      inside:
      - destination_port: '53'
      outside:
      - destination_port: '54'
