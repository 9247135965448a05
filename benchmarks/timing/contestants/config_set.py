"""The lines of `test_lines`, through netmiko. With an argument, it does not wait for echoes."""

import sys

from login import logged_in
from stopwatch import lap

ACL = "ip access-list extended BENCHMARK"
rules = [f"permit ip any host 198.18.{n // 250}.{n % 250}" for n in range(1000)]

with logged_in("cisco_ios") as switch:
    lap()
    reply = switch.send_config_set([ACL, *rules], cmd_verify=not sys.argv[1:], read_timeout=120)
    lap()
    assert "%" not in reply, reply
    assert switch.send_command("show access-lists").count("permit") == len(rules)
    switch.send_config_set([f"no {ACL}"])
