name: MariaDB
description: Installs the server's programs for the JDBC tests. The core packages bring no system service.
runs:
  using: composite
  steps:
    - shell: bash
      run: sudo apt-get update -qq && sudo apt-get install -y -qq mariadb-server-core mariadb-client-core
