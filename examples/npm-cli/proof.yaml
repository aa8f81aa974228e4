package:
  required_files: [LICENSE]
require:
  layers: [package, host, behavior]
