# Each checks the whole repository: a file by itself cannot be told from a patch, and lacks its CRD.
- id: fieldguide
  name: fieldguide validate
  description: Check Kubernetes manifests as the API server would. It builds fieldguide.
  entry: fieldguide validate .
  language: rust
  types_or: [yaml, json]
  pass_filenames: false
- id: fieldguide-installed
  name: fieldguide validate
  description: The same, with the fieldguide on your PATH.
  entry: fieldguide validate .
  language: system
  types_or: [yaml, json]
  pass_filenames: false
