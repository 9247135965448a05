"""What the transport assumes of netmiko's private telnet client."""

import socket

from netmiko.channel import TelnetChannel

from testbed.transport.ssh import Telnet


def test_it_talks_over_a_socket_that_it_is_given():
    near, far = socket.socketpair()
    with near, far:
        telnet = Telnet()
        telnet.sock = near
        channel = TelnetChannel(telnet, "utf-8")
        channel.write_channel("show clock\r")
        assert far.recv(100) == b"show clock\r"
        far.sendall(b"\xff\xfb\x01sw1#")  # An offer to echo, which is no text.
        assert channel.read_channel() == "sw1#"
        assert telnet.fileno() == near.fileno()
