"""The mock's MAC address table: learning, ageing and static addresses."""

RANK = 2
