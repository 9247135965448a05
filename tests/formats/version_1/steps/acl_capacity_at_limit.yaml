version: 1
id: acl_capacity_at_limit
feature: acl
claim: A list of as many rules as the limit is accepted and wholly enforced.
author: {recipe: acl_capacity}
covers: [acl.acl_capacity, acl.acl_rules.at_limit]
ports: [a, b]
vlans: [red]
steps:
- configure:
  - {access: a, vlan: red}
  - {access: b, vlan: red}
- {fill_acl: a}
