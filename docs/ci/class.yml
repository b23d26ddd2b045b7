# For an instructor's private repository that holds assignment.yaml and submissions/, as
# .github/workflows/grade.yml. The variable FORKJOIN_REPOSITORY names the course's repository.
name: Grade

on: workflow_dispatch

permissions:
  contents: read

env:
  GRADE: grade submissions --assignment assignment.yaml
  # A shard with GPU exercises downloads nvcc, and fails rather than grade them without it.
  FORKJOIN_GET_NVCC: "yes"

jobs:
  shard:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        number: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.FORKJOIN_REPOSITORY }}
          path: .forkjoin
          persist-credentials: false
      - uses: ./.forkjoin/.github/actions/forkjoin
        with:
          arguments: ${{ env.GRADE }} --out part --shard ${{ matrix.number }}/${{ strategy.job-total }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: part-${{ matrix.number }}
          path: part
          overwrite: true

  merge:
    needs: shard
    if: ${{ !cancelled() }}  # What a lost shard did not grade is listed for a regrade.
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.FORKJOIN_REPOSITORY }}
          path: .forkjoin
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          pattern: part-*
          path: parts
          merge-multiple: true
      - uses: ./.forkjoin/.github/actions/forkjoin
        with:
          arguments: ${{ env.GRADE }} --out results --merge parts
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: results
          path: results
          overwrite: true
