Feature: VLANs
  Background:
    Given p1 is an access port in VLAN 10

  @REQ-3
  Scenario: Tenants apart
    Given p2 is an access port in VLAN 20
    When p1 sends a broadcast
    Then it must not reach p2

  Scenario Outline: Telnet
    Given an ACL on p2
    Then it must drop TCP traffic to port <n>
    Examples:
      | n |
      | 23 |
