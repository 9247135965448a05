"""The words that link an imported test to the MAC table."""

KEYWORDS = (
    r"fdb|mac (address )?(table|learning|move|entry|entries)|static mac|age?ing|cam table"
    r"|forwarding database|unknown unicast|mac ?(地址)?(表|学习|老化)"
)
