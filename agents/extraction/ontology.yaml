# What manuals call things. Names are regular expressions, matched whatever the case against
# text in which - and _ are spaces.
version: 1

# Plain words. A chunk with none of them, in its text or its headings, is not read.
terms:
  [vlan, 802.1q, mac address, mac table, address table, fdb, ageing, aging, acl, access list, access control list,
   stp, rstp, mstp, pvst, spanning tree, bpdu, 虚拟局域网, 地址表, 老化, 访问控制列表, 生成树]

features:
  stp: '\b[rm]?stp\b|spanning tree|pvst|bpdu|root (bridge|port|guard)|生成树'
  acl: '\bacls?\b|\baces?\b|access (control )?lists?|访问控制列表'
  fdb: '\bmac\b|\bfdb\b|(forwarding|filtering) database|地址表'
  vlan: '\bvlans?\b|802\.1q|虚拟局域网'

# Other protocols have timers, tables and priorities of the same names.
elsewhere: '\b(arp|nd|igmp|mld|pim|dhcp|bgp|ospf|isis|bfd|vrrp|lldp|lacp|nat|snmp|tacacs|radius|vxlan|evpn|macsec|mcast)\b|snooping|组播'

# A name stands for the first of these that matches it and has the relation.
subjects:
  stp.hello_time: {names: 'hello', relations: [range, default], most: 3600}
  stp.max_age: {names: 'max(imum)? ?age\b|最大生存时间', relations: [range, default], most: 3600}
  stp.forward_delay: {names: 'forward(ing)? ?delay|转发延迟|转发时延', relations: [range, default], most: 3600}
  stp.port_priority: {names: '(port|interface)( \w+)? priority|端口优先级', relations: [range, default], most: 255}
  stp.bridge_priority:
    names: '(bridge|switch|stp|tree) priority|桥优先级'
    relations: [range, default]
    most: 65535
  stp.path_cost: {names: '\bcost\b|路径开销', relations: [range, default], most: 200000000}
  stp.instances: {names: '(stp|mst|tree) instances|生成树实例', relations: [capacity], most: 4096}
  fdb.ageing_time: {names: '\bage?ing|老化时间', relations: [range, default]}
  fdb.mac_entries:
    names: &table 'mac (address(es)?|table|entries)|address table|\bfdb\b|地址表|mac ?地址'
    relations: [capacity]
  fdb.table_size: {names: *table, relations: [range, default]}
  acl.lists: {names: '\bacls\b|acl tables|access (control )?lists', relations: [capacity]}
  acl.acl_rules: {names: '\brules\b|\bacl\b|\baces\b|access (control )?list\b|规则', relations: [capacity]}
  vlan.id: {names: '^vlans?$|\bvlans? (ids?|\d+)\b|\bvid\b|vlan ?(编号|号)', relations: [range, default, reserved], most: 4095}
  vlan.vlans: {names: '^vlan$|\bvlans\b|个 ?vlan', relations: [capacity], most: 4096}

# A transition belongs to the first machine that has both of its states.
machines:
  stp.stp_state: [disabled, blocking, listening, learning, forwarding]
  stp.rstp_state: [discarding, learning, forwarding]
  stp.rstp_role: [disabled, root, designated, alternate, backup]
states:
  {禁用: disabled, 阻塞: blocking, 侦听: listening, 监听: listening, 学习: learning, 转发: forwarding, 丢弃: discarding}
