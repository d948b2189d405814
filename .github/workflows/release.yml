name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  release:
    needs: ci
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/jdks
      - uses: actions/download-artifact@v8
        with:
          name: target
          path: target
      - uses: actions/download-artifact@v8
        with:
          name: agent
          path: agent/target
      - uses: actions/download-artifact@v8
        with:
          name: starter
          path: shenyu-starter/target
      - name: The tag names the version of the JARs and the BOM
        run: |
          for jar in target/shenyu-executor.jar agent/target/shenyu-executor-agent.jar \
            shenyu-starter/target/shenyu-executor-starter.jar; do
            unzip -p "$jar" "META-INF/maven/io.shenyu/$(basename "$jar" .jar)/pom.properties" |
              grep -Fx "version=${GITHUB_REF_NAME#v}"
          done
          grep -F "<version>${GITHUB_REF_NAME#v}</version>" bom/pom.xml
          cp bom/pom.xml target/shenyu-executor-bom.pom
      - name: The API is compatible with the last release
        run: |
          previous=$(gh release list --exclude-drafts --exclude-pre-releases --limit 1 --json tagName --jq '.[].tagName')
          if [[ -n $previous ]]; then
            gh release download "$previous" --pattern shenyu-executor.jar --dir "$RUNNER_TEMP"
            mvn -B -ntp -t toolchains.xml -Dquick compile japicmp:cmp -Dprevious.jar="$RUNNER_TEMP/shenyu-executor.jar"
          fi
      - name: Publish the files that were tested
        run: >-
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          --prerelease=${{ contains(github.ref_name, '-rc') }}
          target/shenyu-executor{.jar,-sources.jar,-javadoc.jar,.pom,-bom.pom}
          agent/target/shenyu-executor-agent{.jar,.pom}
          shenyu-starter/target/shenyu-executor-starter{.jar,.pom}
