name: Platforms

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        # They use different SQLite drivers.
        node: [20, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/setup-go@v5
        with:
          go-version: stable
          cache: false
      # Cargo and Chrome come with the runners.
      - run: python3 -m pip install 'pytest>=9,<10'
      - name: Find Chrome
        if: runner.os != 'Linux'
        env:
          CHROME: >-
            ${{ runner.os == 'macOS' && '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'
            || 'C:/Program Files/Google/Chrome/Application/chrome.exe' }}
        run: echo "PLEAT_CHROMIUM=$CHROME" >> "$GITHUB_ENV"
      - run: npm ci
      - run: npx vitest run
