"""The words that link an imported test to spanning tree."""

KEYWORDS = r"[rm]?stp|r?pvst|spanning tree|bpdu|root (bridge|guard|port)|portfast|生成树"
VARIANT_KEYWORDS = {"rstp": "rstp|rapid"}
"""A test with these words is about the machines whose names start so, and about no others."""
