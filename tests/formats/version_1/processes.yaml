keeper: 4243
switches:
  sw1: 4202
tester: 4200
version: 1
