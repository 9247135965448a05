# What passages of four public manuals state, for extraction.py. Model-labelled, before any run.
# A passage is its first and last line. A fact is a subject, a relation and the value. In scope is
# each range, default, capacity or reserved number of VLANs, the MAC table, ACLs and spanning tree.
# A subject with * matches any name with those words in it.
version: 1
manuals:
  ovs_vswitch.xml:
    from: openvswitch/ovs at d6a632a9b16e, vswitchd/vswitch.xml (Apache-2.0)
    sha256: da8591ccc2f114302f44c8a4f8ecee889fec3513504b52d672fad5526366d2e1
    passages:
      1578-1583: []
      1585-1591: [stp.bridge_priority range 0 65535, stp.bridge_priority default 32768]
      1593-1598: [stp.hello_time range 1 10, stp.hello_time default 2]
      1600-1605: [stp.max_age range 6 40, stp.max_age default 20]
      1607-1612: [stp.forward_delay range 4 30, stp.forward_delay default 15]
      1614-1622: []
      1624-1631: []
      1698-1705: [stp.bridge_priority range 0 61440, stp.bridge_priority default 32768]
      1707-1711: [fdb.ageing_time range 10 1000000, fdb.ageing_time default 300]
      1713-1718: [stp.*version* default 2]
      1720-1724: [stp.max_age range 6 40, stp.max_age default 20]
      1726-1730: [stp.forward_delay range 4 30, stp.forward_delay default 15]
      1732-1736: [stp.*hold_count range 1 10, stp.*hold_count default 6]
      1894-1912: [fdb.ageing_time range 15 3600, fdb.ageing_time default 300]
      1914-1921: [fdb.table_size range 10 1000000, fdb.table_size default 8192]
      2085-2091: []
      2093-2104: []
      2407-2413: [stp.*port_num* range 1 255]
      2415-2421: [stp.port_priority range 0 255, stp.port_priority default 128]
      2423-2428: [stp.path_cost range 0 65535]
      2474-2481: [stp.port_priority range 0 240, stp.port_priority default 128]
      2483-2489: [stp.*port_num* range 1 4095]
  sonic_pvst_hld.md:
    from: sonic-net/SONiC at 98de38fd1512, doc/stp/SONiC_PVST_HLD.md (Apache-2.0)
    sha256: ced1bfd30e275df6d2401121fc5c447c020003cacb2f144bb42087364f56886f
    passages:
      86-88: [stp.instances capacity 255, "*port_vlan* capacity 16384"]
      146-148:
        - stp.forward_delay range 4 30
        - stp.forward_delay default 15
        - stp.hello_time range 1 10
        - stp.hello_time default 2
        - stp.max_age range 6 40
        - stp.max_age default 20
      374-379: []
      381-387: [stp.*guard_timeout* range 5 600, stp.*guard_timeout* default 30]
      389-395: [stp.forward_delay range 4 30, stp.forward_delay default 15]
      397-402: [stp.hello_time range 1 10, stp.hello_time default 2]
      404-409: [stp.max_age range 6 40, stp.max_age default 20]
      411-416: [stp.bridge_priority range 0 61440, stp.bridge_priority default 32768]
      432-435: [stp.path_cost range 1 200000000]
      441-446: [stp.port_priority range 0 240, stp.port_priority default 128]
      461-467: []
      506-511: [stp.port_priority range 0 240, stp.port_priority default 128]
      513-516: [stp.path_cost range 1 200000000]
  ovs_faq_vlan.rst:
    from: openvswitch/ovs at d6a632a9b16e, Documentation/faq/vlan.rst (Apache-2.0)
    sha256: d9727e815ebc723a3e6c2e96c649c72587ed72531f7ef6d381290baed8de2e97
    passages:
      28-37: []
      71-76: [vlan.id reserved 4095]
  sonic_command_reference.md:
    from: sonic-net/sonic-utilities at 691b1bbc4fd2, doc/Command-Reference.md (Apache-2.0)
    sha256: 2f22e309ce9dd1809662ec9d960fa0f8341bcbcec68e63ec3741814754de2af1
    passages:
      2337-2344: []
      2551-2551: [acl.*priority* default 10000]
      14593-14609: []
