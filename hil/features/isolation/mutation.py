"""Isolation can only be omitted. A broadcast shows whether that changes anything."""

from hil.mutation.feature import FeatureMutation

MUTATION = FeatureMutation()
