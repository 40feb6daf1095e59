fail_on: high
uses: [torch, pillow]
rtol: 1e-6

accept:
  - {key: gpu.driver, reason: the fleet is upgraded one rack at a time}
  - {key: package.pillow, a: "10.4.0", b: "11.0.0", reason: decoding was probed and is identical}

roles:
  image: [acme-preprocess]
  web: ["acme-client-*"]

rules:
  - id: acme-preprocess-antialias
    when: {package.acme-preprocess: ">=3"}
    strength: broad
    effect: precision
    why: acme-preprocess antialiases when it resizes, from version 3.
    next: Serve each model with the version that it was trained with.
