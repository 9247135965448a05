"""The words that link an imported test to port isolation."""

KEYWORDS = r"port isolation|(isolated|protected) port|switchport protected|端口隔离"
