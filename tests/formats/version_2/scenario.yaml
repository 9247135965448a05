version: 2
id: telnet_tcp_port_23_from_a_user_port_is_dropped_by_its_acl_while_ssh_tc_4a1154
feature: acl
claim: A user port's ACL drops Telnet (TCP port 23) and lets SSH (TCP port 22) pass.
author: {model: large-general-purpose-model}
requirement: {id: AS-2, text: 'Telnet (TCP port 23) from a user port is dropped by
    its ACL, while SSH (TCP port 22) passes.', source: 'requirements.md:11', link: judged}
ports: [user, uplink]
vlans: [red]
steps:
- configure:
  - {access: user, vlan: red}
  - {access: uplink, vlan: red}
  - acl: user
    family: ipv4
    rules:
    - {action: deny, protocol: tcp, destination_port: 23}
    - {action: permit}
- send: user
  packet: {family: ipv4, protocol: tcp, destination_port: 23}
  claims:
  - {quote: Telnet (TCP port 23) from a user port is dropped by its ACL, cause: 1/configure/3/rules/1,
    arrives: false}
- send: user
  packet: {family: ipv4, protocol: tcp, destination_port: 22}
  claims:
  - {quote: SSH (TCP port 22) passes, cause: 1/configure/3/rules/1/destination_port,
    otherwise: 22, port: uplink, arrives: true}
