# Opens a pull request when NVIDIA publishes a release that is not pinned. The job that runs
# downloaded code cannot write to the repository, and the job that can write runs none.
name: Adopt a CUDA release

on:
  schedule:
    - cron: "17 5 * * *"
  workflow_dispatch:
    inputs:
      release:
        description: Release to adopt, such as 13.0 (default - the oldest that is not pinned)
        required: false

permissions:
  contents: read

concurrency: adopt-release

jobs:
  adopt:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    outputs:
      release: ${{ steps.adopt.outputs.release }}
      status: ${{ steps.adopt.outputs.status }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/tools
      - id: adopt
        env:
          REQUESTED: ${{ inputs.release }}
        run: |
          status=0
          release=$(scripts/adopt-release ${REQUESTED:+"$REQUESTED"}) || status=$?
          # Failing tests (1) still deserve a pull request, as a draft.
          [ "$status" -le 1 ] || exit "$status"
          git add specs generated
          git diff --cached --quiet && exit
          git diff --cached --binary > build/adoption/change.patch
          printf 'release=%s\nstatus=%s\n' "$release" "$status" >> "$GITHUB_OUTPUT"
      - if: steps.adopt.outputs.release != ''
        uses: actions/upload-artifact@v4
        with:
          name: adoption
          path: build/adoption

  propose:
    needs: adopt
    if: needs.adopt.outputs.release != ''
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v4
        with:
          name: adoption
          path: build/adoption
      - env:
          GH_TOKEN: ${{ github.token }}
          RELEASE: ${{ needs.adopt.outputs.release }}
          STATUS: ${{ needs.adopt.outputs.status }}
        run: |
          [[ $RELEASE =~ ^[0-9]+\.[0-9]+$ ]] || exit 2
          branch="adopt-cuda-$RELEASE"
          # A maintainer may have added to the branch, so it is never overwritten.
          if ! git ls-remote --exit-code --heads origin "$branch"; then
            git switch --create "$branch"
            git apply --index --include='specs/*' --include='generated/*' build/adoption/change.patch
            git -c user.name='github-actions[bot]' \
              -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
              commit --message "Adopt CUDA $RELEASE"
            git push origin "$branch"
          fi
          open=$(gh pr list --head "$branch" --json number --jq length)
          [ "$open" = 0 ] || exit 0
          draft=()
          [ "$STATUS" = 0 ] || draft=(--draft)
          gh pr create --head "$branch" --title "Adopt CUDA $RELEASE" \
            --body-file build/adoption/body.md "${draft[@]}"
