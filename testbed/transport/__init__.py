"""The ways to a switch and to the tester: SSH, telnet, packet sockets and the clock."""
