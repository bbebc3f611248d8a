# yaml-language-server: $schema=reverify.schema.json

# The notes in examples/ cite made-up repositories, so only the manual is checked here.
notes: ["docs/**/*.md"]
state: state
