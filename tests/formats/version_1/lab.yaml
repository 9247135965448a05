version: 1
name: bench-1
isolated: true
dedicated: true
quiet: 250ms
graph: graph.db
switches:
  sw1:
    platform: cisco_ios
    protocol: ssh
    host: 192.0.2.1
    port: 2222
    username: tester
    password: ${LAB_PASSWORD}
    secret: ${LAB_PASSWORD}
    known_hosts: known_hosts
    jump: {host: 192.0.2.9, username: tester}
    device: {name: acme-100, release: "2.1"}
    vlans: 2-899,1000-4094
    ports: {Gi1/0/1: eth1, Gi1/0/2: eth2}
    limits: {mac_entries: 8000}
    traits: {access_accepts_own_tag: true}
    deviations:
      test_refused_access_id_4096: {observed: VLAN 4096 was accepted, evidence: a bug report}
  sw2:
    platform: ovs
    host: 192.0.2.2
    username: tester
    options: {bridge: br1, sudo: true}
    vlans: 2-899
    ports: {p1: eth3, p2: eth4}
links: [[sw1:Gi1/0/5, sw2:p5]]
