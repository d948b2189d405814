name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    name: Build the JAR
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/jdks
      - uses: ./.github/actions/mariadb
      - name: Lint, gates and unit tests
        run: mvn -B -ntp -t toolchains.xml verify -DskipITs -Dpostgres.required=true -Dmariadb.required=true
      - uses: actions/upload-artifact@v7
        with:
          name: target
          path: |
            target/shenyu-executor*
            target/*classes
            target/agents
          if-no-files-found: error

  matrix:
    name: Java ${{ matrix.java }}
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        java: [17, 21, 25]
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/jdks
      - uses: actions/download-artifact@v8
        with:
          name: target
          path: target
      # No phase here compiles or packages, so every leg tests the file that the build job made.
      - name: Contract suite and packagings
        run: >-
          mvn -B -ntp -t toolchains.xml -Djdks=${{ matrix.java }} -Djdks.required=true
          validate toolchains:select-jdk-toolchain@select
          failsafe:integration-test@java-${{ matrix.java }} failsafe:integration-test@once failsafe:verify
      - if: matrix.java == 17
        uses: ./.github/actions/mariadb
      - name: Integrations
        if: matrix.java == 17
        run: >-
          mvn -B -ntp -t toolchains.xml -Djdks=17 -Djdks.required=true -Dpostgres.required=true -Dmariadb.required=true
          validate failsafe:integration-test@integrations-on-java-17 failsafe:integration-test@dubbo-on-java-17
          failsafe:verify
      - name: Table
        if: ${{ !cancelled() }}
        run: cat target/matrix.md >>"$GITHUB_STEP_SUMMARY"

  checks:
    name: Slower checks
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          # The `api` check builds an earlier commit.
          fetch-depth: 0
      - uses: ./.github/actions/jdks
      - uses: actions/download-artifact@v8
        with:
          name: target
          path: target
      - uses: ./.github/actions/mariadb
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq prometheus jq nghttp2-client redis-server
      - run: .ci/check
        env:
          SHENYU_REQUIRED: 'true'
      - uses: actions/upload-artifact@v7
        with:
          name: agent
          path: |
            agent/target/shenyu-executor-agent.jar
            agent/target/shenyu-executor-agent.pom
          if-no-files-found: error
      - uses: actions/upload-artifact@v7
        with:
          name: starter
          path: |
            shenyu-starter/target/shenyu-executor-starter.jar
            shenyu-starter/target/shenyu-executor-starter.pom
          if-no-files-found: error
