- id: gooseneck-audit
  name: gooseneck audit
  description: Find what is wrong with the variables and calls of Kettle jobs, running nothing.
  entry: gooseneck audit
  args: ["."]
  language: python
  # A change in one file can break any other, so the whole project is audited.
  pass_filenames: false
  files: (?i)(\.k(jb|tr)(\.toml)?|\.properties|gooseneck\.toml)$
