cases:
  - id: proves-a-package
    kind: positive
    fixture: ../examples/npm-package
    run: proofledger run --verbose && proofledger gate && proofledger audit
    timeout: 3m
    expect:
      stdout: { contains: [host/lifecycle, The gate is open] }
    untested: Packages with dependencies, which need a registry.
  - id: file-left-out
    kind: negative
    files:
      package.json: '{ "name": "half", "version": "1.0.0", "files": ["index.js"] }'
      index.js: require('./helper.js');
      helper.js: ''
    run: node index.js && proofledger run --layer package
    timeout: 3m
    expect:
      exit: 1
      stdout: { matches: 'FAIL +package/imports', contains: helper.js }
    untested: Other ways for a release to differ from its working tree.
