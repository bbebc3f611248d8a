# yaml-language-server: $schema=https://raw.githubusercontent.com/OWNER/reverify/main/config/reverify.schema.json

# The notes: Markdown with `sources` in its frontmatter.
notes: ["**/*.md"]

# Plain Markdown whose permalinks are citations.
# links: ["docs/**/*.md"]

# The status that a note is given when its cited code changes. The bot knows that the code differs, not that the
# note is wrong, so some prefer needs-review. It must be a status that your site accepts.
changedStatus: stale
