# Copy to .gitlab-ci.yml. It tests an emulated Open vSwitch, and publishes the report.
# The lab makes network and mount namespaces, so a Docker runner has to be privileged.
switch:
  image: python:3.12-bookworm
  timeout: 45m
  variables:
    DEBIAN_FRONTEND: noninteractive
    RUNNER_SCRIPT_TIMEOUT: 35m  # Leaves time for the report.
  before_script:
    - apt-get update
    - apt-get install -y --no-install-recommends iproute2 openssh-server openvswitch-switch
    - pip install .  # In another repository, give the path or Git URL of hil.
  script:
    - hil run --lab ovs-fast -n 2
  after_script:
    - hil report hil-out  # In case the run was killed.
  artifacts:
    when: always
    expose_as: hil report
    paths: [hil-out/]
    reports:
      junit: hil-out/junit.xml
