name: Catalog

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write

concurrency:
  group: catalog

jobs:
  refresh:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: cargo install --locked --path . --bin tokenpace
      - name: Discover, add and check
        run: scripts/refresh-catalog > "$RUNNER_TEMP/report.md"
        env:
          HF_TOKEN: ${{ secrets.HF_TOKEN }}
      - name: Open a pull request for a person to read
        run: |
          cat "$RUNNER_TEMP/report.md" >> "$GITHUB_STEP_SUMMARY"
          git diff --quiet && exit 0
          branch="catalog/$GITHUB_RUN_ID"
          git switch --create "$branch"
          git -c user.name="github-actions[bot]" -c user.email="41898282+github-actions[bot]@users.noreply.github.com" \
            commit --all --message "Refresh the catalog from Hugging Face"
          git push origin "$branch"
          head -c 60000 "$RUNNER_TEMP/report.md" | gh pr create --title "Refresh the catalog from Hugging Face" --body-file -
        env:
          GH_TOKEN: ${{ github.token }}
