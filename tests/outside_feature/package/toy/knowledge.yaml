version: 1
feature: toy
parameters: {port: {values: {a: {says: a, means: a}, b: {says: b, means: b}}}}
rules:
  muted: {claim: "No frame leaves {port} once it is muted.", recipe: muting, applies_to: {port: all}}
