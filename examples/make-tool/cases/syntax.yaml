# A native validator. It runs in the unpacked release, with nothing installed.
cases:
  - id: parses
    kind: positive
    layer: package
    tools: { bash: bash --version }
    run: bash --posix -n keep.sh
    untested: Shells other than bash.
