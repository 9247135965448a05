version: 1
reserved_vlans: 1002-1005
traits:
  access_accepts_own_tag: {value: false, source: "Acme's manual"}
  mac_acl_filters_ip: {value: false, source: "Acme's manual"}
