name: JDKs
description: Installs the JDKs that toolchains.xml names.
runs:
  using: composite
  steps:
    - uses: actions/setup-java@v5
      with:
        distribution: temurin
        # The last one runs Maven.
        java-version: |
          25
          21
          17
        cache: maven
    - shell: bash
      run: |
        for java in 17 21 25; do
          home=JAVA_HOME_${java}_$RUNNER_ARCH
          echo "JAVA${java}_HOME=${!home}" >>"$GITHUB_ENV"
        done
