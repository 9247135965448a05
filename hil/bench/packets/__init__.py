"""A test's own scapy packets: sending them, expecting changed copies, and capturing others."""
