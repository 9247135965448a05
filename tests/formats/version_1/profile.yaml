version: 1
reserved_vlans: 1002-1005
traits:
  counts_acl_hits: {value: true, source: the switch's manual}
limits: {acl_entries: 100, acl_overhead: 1}
deviations:
  test_refused_access_id_0: {observed: [VLAN 0 was accepted], evidence: a bug report}
