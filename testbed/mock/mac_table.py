"""The released path and names of `testbed.mock.features.fdb.table`."""

from testbed.mock.features.fdb.table import MacEntry, MockMacTable

Entry = MacEntry
MacTable = MockMacTable
