"""The mock's ingress access lists, for IPv4, IPv6 and MAC headers."""

RANK = 3
