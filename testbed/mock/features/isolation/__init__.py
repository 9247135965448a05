"""The mock's protected ports, which only the IOS dialect has."""

RANK = 5
