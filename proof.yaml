# yaml-language-server: $schema=schemas/config.schema.json
# proofledger's own release. `npm run release:validate` adds the agent hosts.
hosts: [npm, mcp]
package:
  required_files: [LICENSE, README.md, schemas/config.schema.json, schemas/cases.schema.json]
require:
  layers: [package, host, behavior]
