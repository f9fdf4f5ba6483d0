# A GitHub Actions workflow. Copy it to .github/workflows in a repository that has:
#
#   vendor/pybench-*.whl    from `python dev.py build`
#   models/active.onnx      the model that users have
#   models/candidate.onnx   which a pull request adds or replaces
#   models/contract.toml
#   models/cases.csv
#
# A pull request gets a verdict, and merging it makes the release. Both commit models/record.json.
name: Model gate

on:
  pull_request:
    paths: [models/candidate.onnx, models/contract.toml, models/cases.csv]
  push:
    branches: [main]
    paths: [models/candidate.onnx]

permissions:
  contents: write

concurrency: model-gate-${{ github.ref }}

jobs:
  gate:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.head_ref }}
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - name: Install
        run: pip install "$(ls vendor/pybench-*.whl)[onnx]"
      - name: Gate
        env:
          # It is used only if the pull request has a new version of the contract.
          REASON: ${{ github.event.pull_request.title }}
        run: >
          pybench gate models/active.onnx models/candidate.onnx
          --contract models/contract.toml --cases models/cases.csv
          --workspace models/record.json --reason="$REASON"
          --markdown >> "$GITHUB_STEP_SUMMARY"
      - name: Keep the record, also of a failure
        if: ${{ !cancelled() }}
        run: |
          git add models/record.json
          git diff --cached --quiet && exit 0
          git -c user.name="Model gate" -c user.email=gate@example.invalid commit -m "Record the gate"
          git push

  release:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - name: Install
        run: pip install "$(ls vendor/pybench-*.whl)[onnx]"
      - name: Release
        run: |
          pybench release --workspace models/record.json --candidate models/candidate.onnx
          cp models/active.onnx models/previous.onnx
          cp models/candidate.onnx models/active.onnx
          pybench status --workspace models/record.json
      - name: Keep the record
        run: |
          git add models/record.json models/active.onnx models/previous.onnx
          git -c user.name="Model gate" -c user.email=gate@example.invalid commit -m "Release the model"
          git push
