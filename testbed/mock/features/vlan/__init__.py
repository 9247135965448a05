"""VLANs in the mock: access ports, trunks, tags and VTP."""

RANK = 1
