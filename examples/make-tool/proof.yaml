pack: { run: make dist, output: 'dist/*.tar.gz' }
hosts:
  - name: make
    tools: { make: make --version }
    install: make -C "$PROOF_SUBJECT" install PREFIX="$PROOF_PREFIX"
    list: test -x "$PROOF_PREFIX/bin/keep"
    invoke: keep --help
    remove: make -C "$PROOF_SUBJECT" uninstall PREFIX="$PROOF_PREFIX"
require:
  layers: [package, host, behavior]
