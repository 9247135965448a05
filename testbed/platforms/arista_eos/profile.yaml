version: 1
# No VLAN is reserved for good: those that routed ports have taken are read from the switch.
# Arista's chips differ, and no source settles any trait for all of them, so a lab file states them.
