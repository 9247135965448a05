# What an ingress port ACL does. No standard says so; RFC 8519 models what vendors have in common.
# A match lists frames just inside it and just outside it, by the fields in which they differ.
version: 1
feature: acl

commands:
  bind: {text: "Acl(port, family, rules)", sets: [family, action, match, acl_rules]}
  unbind: {text: RemoveAcl(port)}

parameters:
  action:
    values:
      deny: {says: drops what it matches and nothing else, means: deny}
      permit: {says: "lets in what it matches, and the implicit deny drops the rest", means: permit}

  match:
    values:
      mac_source:
        says: a source MAC address
        means:
          family: mac
          rule: {source: "02:68:69:6c:02:01"}
          inside: [{source: "02:68:69:6c:02:01"}]
          outside: [{source: "02:68:69:6c:02:03"}, {source: "06:68:69:6c:02:01"}]
      mac_destination:
        says: a destination MAC address
        means:
          family: mac
          rule: {destination: "02:68:69:6c:02:02"}
          inside: [{to: "02:68:69:6c:02:02"}]
          outside: [{to: "02:68:69:6c:02:04"}]
      ipv4_source:
        says: an IPv4 source
        means:
          family: ipv4
          rule: {source: 192.0.2.9}
          inside: [{source: 192.0.2.9}]
          outside: [{source: 192.0.2.8}, {destination: 192.0.2.9}]
      ipv4_prefix:
        says: an IPv4 destination prefix
        means:
          family: ipv4
          rule: {destination: 203.0.113.64/27}
          inside: [{destination: 203.0.113.64}, {destination: 203.0.113.95}]
          outside: [{destination: 203.0.113.63}, {destination: 203.0.113.96}, {source: 203.0.113.70}]
      ipv6_source:
        says: an IPv6 source
        means:
          family: ipv6
          rule: {source: "2001:db8::9"}
          inside: [{source: "2001:db8::9"}]
          outside: [{source: "2001:db8::8"}, {source: "2001:db8:0:1::9"}, {destination: "2001:db8::9"}]
      ipv6_prefix:
        says: an IPv6 destination prefix
        means:
          family: ipv6
          rule: {destination: "2001:db8:a::/48"}
          inside: [{destination: "2001:db8:a::1"}, {destination: "2001:db8:a:ffff::1"}]
          outside: [{destination: "2001:db8:9:ffff::1"}, {destination: "2001:db8:b::1"}]
      tcp:
        says: TCP
        means:
          family: ipv4
          rule: {protocol: tcp}
          inside: [{protocol: tcp}]
          outside: [{protocol: udp}, {protocol: icmp}]
      icmp:
        says: ICMP
        means: {family: ipv4, rule: {protocol: icmp}, inside: [{protocol: icmp}], outside: [{}]}
      icmpv6:
        says: ICMPv6
        means: {family: ipv6, rule: {protocol: icmp}, inside: [{protocol: icmp}], outside: [{}]}
      source_port:
        says: a UDP source port
        means:
          family: ipv4
          rule: {protocol: udp, source_port: 4640}
          inside: [{source_port: 4640}]
          outside: [{source_port: 4641}, {destination_port: 4640}, {protocol: tcp, source_port: 4640}]
      port_range:
        says: a range of UDP destination ports
        means:
          family: ipv4
          rule: {protocol: udp, destination_port: [4641, 4687]}
          inside: [{destination_port: 4641}, {destination_port: 4660}, {destination_port: 4687}]
          outside: [{destination_port: 4640}, {destination_port: 4688}, {source_port: 4660}]
      source_ranges:
        says: a source prefix and a range of source ports
        means:
          family: ipv4
          rule: {source: 192.0.2.0/29, protocol: udp, source_port: [39990, 40010]}
          inside: [{source: 192.0.2.7}, {source_port: 39990}, {source_port: 40010}]
          outside: [{source: 192.0.2.8}, {source_port: 39989}, {source_port: 40011}]
      ipv6_top_ports:
        says: the highest TCP ports in IPv6
        means:
          family: ipv6
          rule: {protocol: tcp, destination_port: [60000, 65535]}
          inside: [{protocol: tcp, destination_port: 60000}, {protocol: tcp, destination_port: 65535}]
          outside: [{protocol: tcp, destination_port: 59999}, {destination_port: 60000}]
      five_fields:
        says: addresses, protocol and ports together
        means:
          family: ipv4
          rule:
            {source: 192.0.2.1, destination: 198.51.100.1, protocol: udp, source_port: 40000, destination_port: 50000}
          inside: [{}]
          outside:
            - {source: 192.0.2.2}
            - {destination: 198.51.100.2}
            - {protocol: tcp}
            - {source_port: 40001}
            - {destination_port: 50001}

  # Each rule denies the port that a packet has by default.
  form:
    values:
      ipv4_options:
        says: finds it behind IPv4 options
        means:
          family: ipv4
          rule: &the_port {protocol: udp, destination_port: 50000}
          <<: &behind_options {inside: [{form: options}], outside: [{form: options, destination_port: 50001}]}
      ipv6_options:
        says: finds it behind an IPv6 extension header
        means: {family: ipv6, rule: *the_port, <<: *behind_options}
      ipv4_fragment:
        says: does not take the data of a later IPv4 fragment for it
        means:
          family: ipv4
          rule: *the_port
          <<: &no_ports {inside: [{}], outside: [{form: later_fragment}]}
      ipv6_fragment:
        says: does not take the data of a later IPv6 fragment for it
        means: {family: ipv6, rule: *the_port, <<: *no_ports}

  order:
    values:
      deny_then_wider_permit:
        says: a deny comes before a wider permit
        means: [&deny_host {action: deny, destination: 198.51.100.1}, &permit_net {action: permit, destination: 198.51.100.0/24}]
      permit_then_narrower_deny:
        says: a permit comes before a narrower deny
        means: [*permit_net, *deny_host]
      permit_then_wider_deny:
        says: a permit comes before a wider deny
        means: [&permit_host {action: permit, destination: 198.51.100.1}, &deny_net {action: deny, destination: 198.51.100.0/24}]
      deny_then_narrower_permit:
        says: a deny comes before a narrower permit
        means: [*deny_net, *permit_host]

  family:
    values:
      ipv4: {says: IPv4, means: ipv4}
      ipv6: {says: IPv6, means: ipv6}
      mac: {says: MAC, means: mac}

  edit:
    values:
      rule_appended:
        says: a rule is appended
        means: [[*permit_host], [*permit_host, *permit_net]]
      rule_inserted:
        says: a rule is put in front
        means: [[*permit_net], [*deny_host, *permit_net]]
      deny_removed:
        says: the only deny is removed
        means: [[*deny_host, &permit_all {action: permit}], [*permit_all]]
      last_rule_removed:
        says: the last rule is removed
        means: [[*permit_host, *permit_net], [*permit_host]]
      rules_swapped:
        says: two rules change places
        means: [[*deny_host, *permit_net], [*permit_net, *deny_host]]
      list_removed:
        says: the list is removed
        means: [[*permit_host], []]
      denying_list_removed:
        says: a list that ends in a deny is removed
        means: [[*permit_host, *deny_net], []]

  upset:
    values:
      link_flap:
        says: goes down and up
        means: [{configure: [{link: a, up: false}]}, {configure: [{link: a, up: true}]}]
      vlan_change:
        says: moves to another VLAN
        means: [{configure: [{access: a, vlan: blue}, {access: b, vlan: blue}]}]

  # On the port under test, while other features are in use too.
  list:
    values:
      open: {says: no ACL, idle: true}
      denying: {says: an ACL that denies one host, means: {family: ipv4, rules: [*deny_host, *permit_all]}}
      permitting: {says: an ACL that permits one host, means: {family: ipv4, rules: [*permit_host]}}
      ipv6: {says: an ACL that denies all IPv6, means: {family: ipv6, rules: [{action: deny}]}}

  # Its capacity is the profile's, unless a fact gives one.
  acl_rules:
    values:
      one_below: {says: one rule fewer than the limit is accepted and wholly enforced, means: -1}
      at_limit: {says: as many rules as the limit is accepted and wholly enforced, means: 0}
      one_above:
        says: one rule over the limit is wholly enforced, or refused with the earlier list intact
        means: 1

rules:
  rule:
    claim: "A rule for {match} {action}."
    source: RFC 8519, 4.2 (packet fields)
    recipe: matching
    applies_to: {action: all, match: all}

  port_is_found:
    claim: "A rule that denies a port {form}."
    source: RFC 791, 3.1 (IHL, fragment offset) and RFC 8200, 4 (extension headers)
    recipe: matching
    applies_to: {form: all}

  first_match:
    claim: "Where {order}, the earlier rule decides."
    source: RFC 8519, 1 (an ACL is an ordered set of rules)
    recipe: ordering
    applies_to: {order: all}

  own_family_only:
    claim: "An {family} list that denies everything leaves other frames alone."
    source: https://github.com/sonic-net/sonic-buildimage/issues/8511
    recipe: families
    applies_to: {family: [ipv4, ipv6]}

  spares_ip:
    claim: "A {family} list that denies everything leaves IP packets alone."
    source: Catalyst configuration guides, Port ACLs
    recipe: families
    applies_to: {family: [mac]}
    assumes: {mac_acl_filters_ip: false}

  covers_ip:
    claim: "A {family} list that denies everything drops IP packets too."
    source: ovs-fields(7), Ethernet fields
    recipe: families
    applies_to: {family: [mac]}
    assumes: {mac_acl_filters_ip: true}
    then: all

  list_binds_to_its_port:
    claim: A list filters what enters its own port, also once another port has one.
    source: https://github.com/sonic-net/sonic-swss/issues/721
    recipe: binding

  every_port_has_a_list:
    claim: With a list on every port, each filters its own.
    source: https://github.com/sonic-net/sonic-mgmt/pull/4121
    recipe: lists_everywhere

  list_survives:
    claim: "A list still filters after its port {upset}."
    source: Catalyst configuration guides, Port ACLs
    recipe: disturbed
    applies_to: {upset: all}

  binding_is_hitless:
    claim: A permitted flow loses no frame while a list is loaded and bound.
    source: https://github.com/sonic-net/sonic-swss/pull/4209
    recipe: hitless

  list_on_a_trunk:
    claim: A list on a trunk filters tagged and untagged packets alike.
    source: Catalyst configuration guides, Port ACLs
    recipe: on_a_trunk

  edited:
    claim: "Once {edit}, frames follow the new list and the old behaviour is gone."
    source: https://github.com/sonic-net/sonic-sairedis/pull/2036
    recipe: editing
    applies_to: {edit: all}

  hits_are_counted:
    claim: Each rule counts the frames that it matches.
    source: RFC 8519, 4.1 (matched-packets)
    recipe: counting
    assumes: {counts_acl_hits: true}

  acl_capacity:
    claim: "A list of {acl_rules}."
    source: https://github.com/sonic-net/sonic-swss/issues/524
    recipe: acl_capacity
    applies_to: {acl_rules: all}
