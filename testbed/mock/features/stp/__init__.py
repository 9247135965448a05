"""The mock's spanning tree: 802.1D and RSTP, with a tree for each VLAN or one for all."""

RANK = 4
