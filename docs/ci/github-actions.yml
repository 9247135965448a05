# Copy to .github/workflows/hil.yml. It tests an emulated Open vSwitch, and publishes the report.
name: hil
on: [push, pull_request]
permissions:
  contents: read

jobs:
  switch:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends iproute2 openssh-server openvswitch-switch
          # The lab lives in user namespaces, which Ubuntu restricts.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          pip install .  # In another repository, give the path or Git URL of hil.
      - name: Run the cases
        timeout-minutes: 35
        run: hil run --lab ovs-fast -n 2
      - name: Rebuild the reports, in case the run was killed
        if: failure()
        run: hil report hil-out
      - name: Show the summary
        if: ${{ !cancelled() }}
        run: cat hil-out/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: mikepenz/action-junit-report@v5
        if: ${{ !cancelled() }}
        with:
          report_paths: hil-out/junit.xml
          annotate_only: true
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: hil-report
          path: hil-out
