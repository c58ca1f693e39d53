kind: java
summary: Apache Commons CLI 1.6.0 against 1.5.0
# Each sha256 of a tarball is that of Debian's repacked one. A download is checked by its content.
release:
  url: https://github.com/apache/commons-cli/archive/refs/tags/rel/commons-cli-1.6.0.tar.gz
  sha256: fc764c3dab50817d1c7440b904aa6fc7bbc0064117e42c8b99e28ecdcdd4ab0f
  content:
    folder: src
    sha256: 7ca0e9e992d09884fe37aa3e259f988b22998d1ebba9effae934cfd5f07a96e2
classes: src/main/java
tests: [src/test/java, src/test/resources]
files: src/test/resources
javac: --release 8
previous:
  release:
    url: https://github.com/apache/commons-cli/archive/refs/tags/commons-cli-1.5.0.tar.gz
    sha256: 8dd2dae9c8b0c7ac242e281c2c48ca62cf736c21a2f11c0fe8ce7047e56c1ff4
    content:
      folder: src
      sha256: d20981e8e919ab24dd7af3467795b67f96d1b06443e151d342b49e37c392f3ce
  classes: src/main/java
