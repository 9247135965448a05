from hil.mutation.feature import FeatureMutation

MUTATION = FeatureMutation()
