"""The words that link an imported test to ACLs."""

KEYWORDS = r"[pv]?acl|access (control )?list|access group|访问控制"
