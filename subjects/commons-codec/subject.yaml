kind: java
summary: Apache Commons Codec 1.18.0 against 1.15
# Each sha256 of a tarball is that of Debian's repacked one. A download is checked by its content.
release:
  url: https://github.com/apache/commons-codec/archive/refs/tags/rel/commons-codec-1.18.0.tar.gz
  sha256: 3d0754298a4967e105e82f75b9d72aba5f79350acfb3baf0a683c2ab8114364d
  content:
    folder: src
    sha256: 88f1990bec4e0803b388f524881db94c13f477b8e5e3d4f4c5e1ccb2756d70f2
classes: [src/main/java, src/main/resources]
tests: [src/test/java, src/test/resources]
files: src/test/resources
# Debian's libcommons-lang3-java and libcommons-io-java.
libraries: [/usr/share/java/commons-lang3.jar, /usr/share/java/commons-io.jar]
exclude:
  - '*PerformanceTest'
  # These need a newer commons-io than Debian 12 has.
  - '*.DigestUtilsTest'
  - '*.HmacAlgorithmsTest'
  - '*.HmacUtilsTest'
  - '*.MessageDigestAlgorithmsTest'
javac: --release 8
previous:
  release:
    url: https://github.com/apache/commons-codec/archive/refs/tags/rel/commons-codec-1.15.tar.gz
    sha256: 857c58c23bfe6b284b174d89f323de438042ce9a005b2a81afa658962caff90f
    content:
      folder: src
      sha256: 48c86f0c471fbfd524652dec49df98bbd68e7ba8684f7f17d6bfc8fce6085e82
  classes: src/main/java
