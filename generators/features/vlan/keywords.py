"""The words that link an imported test to VLANs."""

KEYWORDS = r"vlan|trunk|access port|802\.1q|dot1q|pvid|q ?in ?q|(un)?tagged|虚拟局域网"
